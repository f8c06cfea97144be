#!/usr/bin/env python3
"""Runs knd's benchmarks beside the peers that are installed, and prints one Markdown table."""

import argparse
import importlib.util
import os
import re
import subprocess
import sys
import time
from pathlib import Path

from harness import measure, peers, regress, sweep
from harness.answers import wrong_answers
from harness.chart import chart
from harness.report import report
from harness.results import Results
from harness.suites import WORKLOADS

STARTED = time.monotonic()


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--build", type=Path, default="build/openmp", help="the build tree that holds knd_bench")
    add("--binary", type=Path, help="knd_bench or a bench_<family>, wherever it is")
    add("--workloads", action="store_true", help="the 41 workloads, unless others are chosen")
    add("--cases", metavar="REGEX", help="the cases whose whole name matches")
    add("--programs", dest="cases", action="store_const", const="program_.*", help="the programs")
    add("--sweep", type=int, default=0, metavar="N", help="run N random cases instead")
    add("--seed", type=int, default=0, help="the sweep's seed")
    add("--largest", type=float, default=1e8, metavar="N", help="the sweep's limit on elements")
    add("--peers", metavar="A,B", help="only these peers, or 'none'")
    add("--seconds", type=float, default=0.5, help="time for each case in each library")
    add("--short", dest="seconds", action="store_const", const=0.03, help="--seconds 0.03")
    add("--rounds", type=int, default=1, metavar="N", help="run all N times; keep the best times")
    add("--warm", type=int, default=0, metavar="N", help="first compile in N processes a peer")
    add("--shift", type=int, default=0, metavar="N", help="add N to every extent; make it odd")
    add("--tiny", action="store_true", help="shrink the extents to their square roots")
    add("--threads", type=int, metavar="N", help="keep every library to N of the CPUs")
    add("--check", action="store_true", help="compare the answers with NumPy's; time nothing")
    add("--json", type=Path, metavar="FILE", help="save the results")
    add("--chart", type=Path, metavar="FILE", help="draw the workloads as an SVG")
    parser.set_defaults(command=benchmark)
    commands = parser.add_subparsers()
    command = commands.add_parser("regress", help="fail if the second saved run is the slower")
    command.add_argument("baseline", type=Path)
    command.add_argument("current", type=Path)
    command.set_defaults(command=find_regressions)
    command = commands.add_parser("show", help="print a saved run")
    command.add_argument("saved", type=Path)
    command.set_defaults(command=lambda given: show(Results.load(given.saved), given.chart))
    arguments = parser.parse_args()
    if arguments.cases is None:
        arguments.cases = (
            "|".join(WORKLOADS) if arguments.workloads and not arguments.sweep else ".*"
        )
    return arguments


def log(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def log_step(message: str) -> None:
    log(f"{time.monotonic() - STARTED:4.0f} s: {message}")


def limit_threads(count: int) -> None:
    available = sorted(os.sched_getaffinity(0))
    if not 1 <= count <= len(available):
        raise ValueError(f"--threads takes 1 to {len(available)} here")
    os.sched_setaffinity(0, available[:count])  # JAX has no other limit
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ[f"{library}_NUM_THREADS"] = str(count)


def choose_peers(wanted: str | None, device: str, compiled: list[str]) -> list[str]:
    installed = [p for p in peers.PEERS[device] if importlib.util.find_spec(peers.module_of(p))]
    present = installed + [library for library in compiled if library != "knd"]
    if wanted is None:
        return present
    names = [] if wanted == "none" else wanted.split(",")
    for name in names:
        if name not in present:
            log(f"{name} is left out; the peers here are: {', '.join(present) or 'none'}")
    return [name for name in names if name in present]


def run_all(arguments: argparse.Namespace, warm: int = 0) -> Results:
    binary = (arguments.binary or arguments.build / "perf_tests/knd_bench").resolve()
    problems = sweep.draw(arguments.sweep, arguments.seed, arguments.largest)
    settings = measure.Settings(
        arguments.tiny, arguments.shift, arguments.seconds, arguments.check, problems
    )
    compiled = measure.list_cases(binary)
    known = [problem.name for problem in problems] or compiled["knd"]
    names = [name for name in known if re.fullmatch(arguments.cases, name)]
    if not names:
        raise ValueError(f"no case matches {arguments.cases}; there are {' '.join(known)}")

    log_step("running knd")
    entries, context = measure.run_compiled(binary, "knd", ["copy", *names], settings)
    device = context["device"]
    results = Results(device, int(context["threads"]), settings.tiny, settings.shift)
    results.entries["knd"] = entries
    results.descriptions = {p.name: str(p) for p in problems if p.name in names}

    chosen = choose_peers(arguments.peers, device, list(compiled))
    if problems and arguments.peers is None:
        chosen = [peer for peer in chosen if peer in peers.EAGER]
    if warm > 0 and (compiling := [peer for peer in chosen if peer in peers.COMPILING]):
        log_step(f"compiling for {', '.join(compiling)}")
        measure.warm_caches(compiling, warm, names, device == "gpu", settings)
    if settings.check and "numpy" not in chosen:
        chosen.insert(0, "numpy")
    for peer in chosen:
        if arguments.json and arguments.rounds == 1:  # so that a run that is cut short leaves some
            results.save(arguments.json)
        log_step(f"running {peer}")
        if peer not in compiled:
            try:
                results.entries[peer] = measure.run_python(peer, names, device == "gpu", settings)
            except Exception as error:  # one broken installation must not cost the whole run
                results.entries[peer] = {name: {"error": repr(error)} for name in names}
        elif shared := [name for name in names if name in compiled[peer]]:
            results.entries[peer] = measure.run_compiled(binary, peer, shared, settings)[0]
    return results


def errors_of_peers(results: Results) -> list[str]:
    return [error for peer in results.peers() for error in results.errors(peer)]


def show(results: Results, chart_path: Path | None) -> list[str]:
    if results.us("knd", "copy"):
        print(report(results))
    for error in errors_of_peers(results):
        log(error)
    if chart_path:
        chart_path.write_text(chart(results))
    return results.errors("knd")


def benchmark(arguments: argparse.Namespace) -> list[str]:
    if arguments.threads is not None:
        limit_threads(arguments.threads)
    first = run_all(arguments, arguments.warm)
    results = Results.best_of([first, *(run_all(arguments) for _ in range(arguments.rounds - 1))])
    if arguments.json:
        results.save(arguments.json)
    if not arguments.check:
        return show(results, arguments.chart)
    print(f"checked {len(results.cases())} cases in {', '.join(results.entries)}")
    return results.errors("knd") + errors_of_peers(results) + wrong_answers(results)


def find_regressions(arguments: argparse.Namespace) -> list[str]:
    baseline, current = Results.load(arguments.baseline), Results.load(arguments.current)
    changes = regress.changes(baseline, current)
    print(regress.table(changes))
    if absent := [case for case in baseline.cases() if case not in current.cases()]:
        log(f"not in {arguments.current}: {' '.join(absent)}")
    slower = [f"{c.case} is {c.slowdown:.0%} slower" for c in changes if c.regressed]
    return current.errors("knd") + slower


def main() -> None:
    arguments = parse_arguments()
    try:
        faults = arguments.command(arguments)
    except subprocess.CalledProcessError as error:
        faults = [f"{error}\n{error.stderr or ''}"]
    except (OSError, ValueError, re.error) as error:
        faults = [f"compare.py: {error}"]
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
