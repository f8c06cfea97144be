"""Runs a library's cases in a process of its own, where no other's threads or memory linger."""

import importlib
import json
import multiprocessing
import os
import pkgutil
import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cases as families
from harness import peers
from harness.case import Array, Case, Sizes, Work
from harness.inputs import Inputs, checksum
from harness.sweep import Problem

BATCHES = 5

# {"us", "noise"} when timed, {"checksum", "count"} when checked, or {"error"}.
Entry = dict[str, Any]


@dataclass(frozen=True)
class Settings:
    tiny: bool
    shift: int
    seconds: float
    check: bool
    sweep: tuple[Problem, ...]


def list_cases(binary: Path) -> dict[str, list[str]]:
    """The cases of each library that is compiled into the program."""
    listing = subprocess.check_output(
        [binary, "--benchmark_list_tests", "--kokkos-disable-warnings"], text=True
    )
    libraries: dict[str, list[str]] = {}
    for line in listing.splitlines():
        library, name = line.split("/")[:2]
        libraries.setdefault(library, []).append(name)
    return libraries


def run_compiled(
    binary: Path, library: str, names: list[str], settings: Settings
) -> tuple[dict[str, Entry], dict[str, Any]]:
    """The cases' entries, and what the program says of its device."""
    environment = {"OMP_PROC_BIND": "spread", "OMP_PLACES": "threads"} | dict(os.environ)
    if library == "eigen":  # OpenMP would pin the main thread, and Eigen's threads with it
        environment["OMP_PROC_BIND"] = "false"
        del environment["OMP_PLACES"]
    with tempfile.NamedTemporaryFile() as output, tempfile.NamedTemporaryFile("w") as described:
        described.writelines(f"{problem.line()}\n" for problem in settings.sweep)
        described.flush()
        command = [
            str(binary),
            f"--benchmark_filter=^{library}/({'|'.join(names)})/",
            f"--benchmark_out={output.name}",
            f"--shift={settings.shift}",
            f"--seconds={settings.seconds}",
            *(["--tiny"] if settings.tiny else []),
            *(["--check"] if settings.check else []),
            *([f"--described={described.name}"] if settings.sweep else []),
        ]
        subprocess.run(command, env=environment, check=True, capture_output=True, text=True)
        report = json.load(output)
    entries = {}
    for row in report["benchmarks"]:
        counters = {k: row[k] for k in ("us", "noise", "bytes", "checksum", "count") if k in row}
        failed = row.get("error_occurred")
        entries[row["name"].split("/")[1]] = {"error": row["error_message"]} if failed else counters
    return entries, report["context"]


def time_calls(peer: peers.Peer, work: Work, inputs: list[Array], seconds: float) -> Entry:
    """The same procedure as main.cpp's."""

    def seconds_per_call(calls: int) -> float:
        start = time.perf_counter()
        for _ in range(calls - 1):
            work(*inputs)
        peer.wait(work(*inputs))
        return (time.perf_counter() - start) / calls

    seconds_per_call(1)
    calls = 1
    while (fit := seconds / (BATCHES + 1) / seconds_per_call(calls)) > 4 * calls:
        calls *= 4
    times = sorted(seconds_per_call(max(1, round(fit))) for _ in range(BATCHES))
    median = times[BATCHES // 2]
    return {"us": 1e6 * median, "noise": (times[-2] - times[1]) / median}


def python_cases(xp: Any, gpu: bool, settings: Settings) -> dict[str, Case]:
    found = {problem.name: problem.case(xp) for problem in settings.sweep}
    sizes = Sizes(gpu, settings.tiny, settings.shift)
    for family in pkgutil.iter_modules(families.__path__):
        found |= importlib.import_module(f"cases.{family.name}").cases(xp, sizes)
    return found


def run_python_here(
    name: str, names: list[str], gpu: bool, settings: Settings, warming: bool = False
) -> dict[str, Entry]:
    if warming:  # beside many others
        os.environ.update(XLA_PYTHON_CLIENT_ALLOCATOR="platform", TORCHINDUCTOR_COMPILE_THREADS="1")
        os.environ.update(XLA_PYTHON_CLIENT_PREALLOCATE="false")
    peer = peers.load(name, gpu)
    maker = Inputs(peer.xp)

    def run(case: Case, spelling: Work) -> Entry:
        work = case.whole(peer.xp, peer.prepare(spelling))
        inputs = case.arrange(*map(maker.zeros if warming else maker.make, case.inputs))
        if warming:
            peer.wait(work(*inputs))
        elif not settings.check:
            return time_calls(peer, work, inputs, settings.seconds)
        elif case.checked:
            return checksum(peer.to_numpy(work(*inputs)))
        return {}

    entries = {}
    for case_name, case in python_cases(peer.xp, gpu, settings).items():
        if case_name in names and (spelling := case.spelling(name)):
            try:
                entries[case_name] = run(case, spelling)
            except Exception as error:
                entries[case_name] = {"error": f"{type(error).__name__}: {error}".splitlines()[0]}
            if warming:
                peer.free_cached_memory()
    return entries


def processes(count: int) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(count, multiprocessing.get_context("spawn"))


def run_python(name: str, names: list[str], gpu: bool, settings: Settings) -> dict[str, Entry]:
    with processes(1) as process:
        return process.submit(run_python_here, name, names, gpu, settings).result()


def warm_caches(
    libraries: list[str], count: int, names: list[str], gpu: bool, settings: Settings
) -> None:
    """Has `count` processes of each peer compile the cases. The timed run reports any failure."""
    shares = [(peer, names[i::count]) for peer in libraries for i in range(min(count, len(names)))]
    with processes(len(shares)) as pool:
        for peer, share in shares:
            pool.submit(run_python_here, peer, share, gpu, settings, warming=True)
