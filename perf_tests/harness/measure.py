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

BATCHES = 5

# {"us", "noise"} when timed, {"checksum", "count"} when checked, or {"error"}.
Entry = dict[str, Any]


@dataclass(frozen=True)
class Settings:
    tiny: bool
    shift: int
    seconds: float
    check: bool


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
    with tempfile.NamedTemporaryFile() as output:
        command = [
            str(binary),
            f"--benchmark_filter=^{library}/({'|'.join(names)})/",
            f"--benchmark_out={output.name}",
            f"--shift={settings.shift}",
            f"--seconds={settings.seconds}",
            *(["--tiny"] if settings.tiny else []),
            *(["--check"] if settings.check else []),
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


def python_cases(xp: Any, sizes: Sizes) -> dict[str, Case]:
    found: dict[str, Case] = {}
    for family in pkgutil.iter_modules(families.__path__):
        found |= importlib.import_module(f"cases.{family.name}").cases(xp, sizes)
    return found


def run_python_here(name: str, names: list[str], gpu: bool, settings: Settings) -> dict[str, Entry]:
    peer = peers.load(name, gpu)
    maker = Inputs(peer.xp)

    def run(case: Case, work: Work) -> Entry:
        inputs = [maker.make(spec) for spec in case.inputs]
        if not settings.check:
            return time_calls(peer, peer.prepare(work), inputs, settings.seconds)
        return checksum(peer.to_numpy(peer.prepare(work)(*inputs))) if case.checked else {}

    entries = {}
    for case_name, case in python_cases(peer.xp, Sizes(gpu, settings.tiny, settings.shift)).items():
        work = case.spellings.get(peers.module_of(name), case.work)
        if case_name in names and work is not None:
            try:
                entries[case_name] = run(case, work)
            except Exception as error:
                entries[case_name] = {"error": f"{type(error).__name__}: {error}".splitlines()[0]}
    return entries


def run_python(name: str, names: list[str], gpu: bool, settings: Settings) -> dict[str, Entry]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(run_python_here, name, names, gpu, settings).result()
