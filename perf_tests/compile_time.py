#!/usr/bin/env python3
"""Times the compiler on one plain Kokkos kernel, on one knd expression, and on further ones."""

import argparse
import json
import resource
import shlex
import subprocess
import tempfile
from pathlib import Path

PLAIN = """#include <Kokkos_Core.hpp>
void f(Kokkos::View<float*> a, Kokkos::View<float*> b, Kokkos::View<float*> c) {
  Kokkos::parallel_for(c.size(), KOKKOS_LAMBDA(int i) { c(i) = a(i) * a(i) + 2 * b(i); });
}
"""
FIRST = "a * a + 2 * b"
ELEMENTWISE = [
    "a + b",
    "a * b - 1",
    "knd::exp(a) / b",
    "knd::where(a > 1, a, 0.01 * b)",
    "knd::sqrt(a * a + b * b)",
    "a + 0.1 * (a + b + a + b - 4 * a)",
    "knd::tanh(a) * b",
    "knd::abs(a - b)",
]
REDUCTIONS = ["knd::sum(a * b)", "knd::max(a - b, 1)", "knd::mean(a / b, 0)", "knd::sum(a + b, 0)"]


def knd_source(header: str, expressions: list[str]) -> str:
    signature = "knd::array<float> f{}(const knd::array<float>& a, const knd::array<float>& b)"
    functions = [f"{signature.format(i)} {{ return {e}; }}" for i, e in enumerate(expressions)]
    return "\n".join([f"#include <{header}>", *functions, ""])


def flags_of_a_user(build: Path) -> list[str]:
    entries = json.loads((build / "compile_commands.json").read_text())
    command = next(e["command"] for e in entries if e["file"].endswith("heat/main.cpp"))
    words = shlex.split(command)
    return words[: words.index("-o")]


def cpu_seconds(command: list[str], source: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "file.cpp").write_text(source)
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([*command, "-c", "file.cpp"], cwd=folder, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--build", type=Path, default="build/openmp", help="a configured build tree"
    )
    parser.add_argument("--compiler", help="replaces the tree's compiler; for CUDA, nvcc_wrapper")
    parser.add_argument("--repeats", type=int, default=3, help="the least of these runs counts")
    arguments = parser.parse_args()
    command = flags_of_a_user(arguments.build)
    command[0] = arguments.compiler or command[0]

    def seconds(source: str) -> float:
        return min(cpu_seconds(command, source) for _ in range(arguments.repeats))

    plain = seconds(PLAIN)
    print(f"one plain Kokkos kernel: {plain:.2f} s")
    for header in ("knd/knd.hpp", "knd/array.hpp"):
        one = seconds(knd_source(header, [FIRST]))
        print(f"one expression, <{header}>: {one:.2f} s, {one / plain:.2f} times that")
    for kind, more in (("expression", ELEMENTWISE), ("reduction", REDUCTIONS)):
        total = seconds(knd_source("knd/array.hpp", [FIRST, *more]))
        print(f"each further {kind}: {(total - one) / len(more):.2f} s")


if __name__ == "__main__":
    main()
