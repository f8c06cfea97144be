"""Finds slowdowns between two runs, which may come from different machines.

Each of knd's times is divided by a yardstick from its own run, and only those ratios are compared.
"""

import math
from dataclasses import dataclass

from harness.report import markdown
from harness.results import Results

# Runs differ by more than the batches within one run do.
LEAST_ALLOWANCE = 0.05
NOISE_FACTOR = 2
# Below this share of the copy's bandwidth, something other than memory bounds a case.
MEMORY_BOUND = 0.25


@dataclass(frozen=True)
class Change:
    case: str
    yardstick: str
    slowdown: float  # 0.1 is 10% slower
    allowance: float

    @property
    def regressed(self) -> bool:
        return self.slowdown > self.allowance


def yardstick_for(case: str, baseline: Results, current: Results) -> tuple[str, str]:
    """The copy if memory bounds the case, and otherwise the fastest peer that both runs have."""
    peers = {
        peer: time
        for peer in baseline.peers()
        if (time := baseline.us(peer, case)) and current.us(peer, case)
    }
    if not peers or (baseline.share(case) or 0) >= MEMORY_BOUND:
        return "knd", "copy"
    return min(peers, key=lambda peer: peers[peer]), case


def change_of(case: str, baseline: Results, current: Results) -> Change:
    library, yardstick = yardstick_for(case, baseline, current)
    pairs = [
        (run.entries["knd"][case], run.entries[library][yardstick]) for run in (baseline, current)
    ]
    before, after = (own["us"] / other["us"] for own, other in pairs)
    noise = math.hypot(*(entry["noise"] for pair in pairs for entry in pair))
    name = yardstick if library == "knd" else library
    return Change(case, name, after / before - 1, LEAST_ALLOWANCE + NOISE_FACTOR * noise)


def changes(baseline: Results, current: Results) -> list[Change]:
    """For the cases that both runs timed."""
    for setting in ("device", "tiny", "shift"):
        before, after = getattr(baseline, setting), getattr(current, setting)
        if before != after:
            raise ValueError(f"the runs differ in {setting}: {before} and {after}")
    if any(current.descriptions.get(c, text) != text for c, text in baseline.descriptions.items()):
        raise ValueError("the runs swept different cases")
    common = [c for c in baseline.cases() if baseline.us("knd", c) and current.us("knd", c)]
    if not common:
        raise ValueError("the runs have no timed case in common")
    return [change_of(case, baseline, current) for case in common]


def table(found: list[Change]) -> str:
    rows = [
        [c.case, c.yardstick, f"{c.slowdown:+.0%}", f"{c.allowance:.0%}", "SLOWER" * c.regressed]
        for c in found
    ]
    return markdown(["case", "yardstick", "time", "allowed", ""], rows)
