"""One run's results: their table, and the check of their answers."""

import json
import math
import statistics
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from harness.peers import EAGER

# A case that moves less than this is bound by latency or by a cache, and not by memory.
LARGE_BYTES = 2**24
TOLERANCE = 1e-4


@dataclass
class Results:
    device: str
    threads: int
    tiny: bool
    shift: int
    # For each library, knd first, the entry of each case that it ran.
    entries: dict[str, dict[str, dict[str, Any]]] = field(default_factory=dict)

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), indent=1) + "\n")

    @staticmethod
    def load(path: Path) -> "Results":
        return Results(**json.loads(path.read_text()))

    def keep_fastest(self, other: "Results") -> None:
        for library, entries in self.entries.items():
            for case in entries:
                own, again = self.us(library, case), other.us(library, case)
                if own and again and again < own:
                    entries[case] = other.entries[library][case]

    def cases(self) -> list[str]:
        return [name for name in self.entries["knd"] if name != "copy"]

    def peers(self) -> list[str]:
        return [library for library in self.entries if library != "knd"]

    def us(self, library: str, case: str) -> float | None:
        time: float | None = self.entries.get(library, {}).get(case, {}).get("us")
        return time

    def bandwidth(self, case: str) -> float:
        """In GB/s."""
        entry = self.entries["knd"][case]
        return float(entry["bytes"] / entry["us"] / 1e3)

    def share(self, case: str) -> float | None:
        """Of the copy's bandwidth, for a case that is large enough to have one."""
        if self.entries["knd"][case].get("bytes", 0) < LARGE_BYTES:
            return None
        return self.bandwidth(case) / self.bandwidth("copy")

    def speedup(self, case: str, peers: Iterable[str]) -> float | None:
        """Over the fastest of these peers."""
        times = [time for peer in peers if (time := self.us(peer, case))]
        own = self.us("knd", case)
        return min(times) / own if times and own else None

    def errors(self, library: str) -> list[str]:
        entries = self.entries[library].items()
        return [
            f"{library} {case}: {entry['error']}" for case, entry in entries if "error" in entry
        ]


def geometric_mean(values: Iterable[float | None]) -> float | None:
    present = [value for value in values if value]
    return statistics.geometric_mean(present) if present else None


def markdown(header: list[str], rows: list[list[str]]) -> str:
    widths = [max(4, *map(len, column)) for column in zip(header, *rows, strict=True)]
    rule = ["-" * widths[0]] + ["-" * (width - 1) + ":" for width in widths[1:]]

    def line(cells: list[str]) -> str:
        figures = map(str.rjust, cells[1:], widths[1:])
        return "| " + " | ".join([cells[0].ljust(widths[0]), *figures]) + " |"

    return "\n".join(map(line, [header, rule, *rows]))


def cell(value: float | None, pattern: str) -> str:
    return "" if value is None else pattern.format(value)


def table(results: Results) -> str:
    cases, peers = results.cases(), results.peers()

    def time(library: str, case: str) -> str:
        us = results.us(library, case)
        return cell(us, "{:.0f}" if us and us >= 100 else "{:#.3g}")

    def ratios(of: list[str]) -> tuple[str, list[str]]:
        share = cell(geometric_mean(map(results.share, of)), "{:.0%}")
        return share, [speedup(of, EAGER), speedup(of, peers)]

    def speedup(of: list[str], over: list[str]) -> str:
        return cell(geometric_mean(results.speedup(case, over) for case in of), "{:.2f}x")

    rows = []
    for case in cases:
        share, speedups = ratios([case])
        rows.append([case, time("knd", case), share, *(time(p, case) for p in peers), *speedups])
    share, speedups = ratios(cases)
    rows.append(["geometric mean", "", share, *(speedup(cases, [p]) for p in peers), *speedups])

    device = "GPU" if results.device == "gpu" else f"CPU, {results.threads} threads"
    return (
        f"{device}; copy {results.bandwidth('copy'):.1f} GB/s; extents shifted by {results.shift}."
        " Times are in µs, and ratios are a peer's time over knd's.\n\n"
    ) + markdown(["case", "knd", "of copy", *peers, "best eager", "best of all"], rows)


def wrong_answers(results: Results) -> list[str]:
    """Where a library's checksum is not NumPy's."""
    faults = []
    for case in results.cases():
        expected = results.entries["numpy"].get(case)
        if expected is None:
            faults.append(f"{case}: no Python case has this name")
        if not expected or "error" in expected:
            continue
        for library, entries in results.entries.items():
            got = entries.get(case, {})
            if "checksum" in got and not agrees(got, expected):
                faults.append(f"{library} {case}: {describe(got)}; NumPy has {describe(expected)}")
    return faults


def agrees(got: dict[str, float], expected: dict[str, float]) -> bool:
    return got["count"] == expected["count"] and math.isclose(
        got["checksum"], expected["checksum"], abs_tol=TOLERANCE * expected["scale"]
    )


def describe(entry: dict[str, float]) -> str:
    return f"{entry['count']:.0f} values with checksum {entry['checksum']:.9g}"
