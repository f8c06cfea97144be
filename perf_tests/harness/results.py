"""One run's results, and their ratios."""

import copy
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

# A case that moves less than this is bound by latency or by a cache, and not by memory.
LARGE_BYTES = 2**24


@dataclass
class Results:
    device: str
    threads: int
    tiny: bool
    shift: int
    # For each library, knd first, the entry of each case that it ran.
    entries: dict[str, dict[str, dict[str, Any]]] = field(default_factory=dict)
    # What each case of a sweep does.
    descriptions: dict[str, str] = field(default_factory=dict)

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), indent=1) + "\n")

    @staticmethod
    def load(path: Path) -> "Results":
        try:
            results = Results(**json.loads(path.read_text()))
            results.bandwidth("copy")
        except (KeyError, TypeError, ValueError) as error:
            raise ValueError(f"{path} does not hold the results of a timed run") from error
        return results

    def machine(self) -> str:
        if self.device == "gpu":
            return "GPU"
        return f"CPU, {self.threads} thread{'s' * (self.threads > 1)}"

    @staticmethod
    def best_of(rounds: list["Results"]) -> "Results":
        """Each case's best time. Its noise is then its distance from the median round."""
        best = copy.deepcopy(rounds[0])
        for library, entries in best.entries.items():
            for case in entries:
                if len(rounds) > 1 and all(run.us(library, case) for run in rounds):
                    timed = (run.entries[library][case] for run in rounds)
                    ranked = sorted(timed, key=lambda entry: entry["us"])
                    noise = ranked[len(ranked) // 2]["us"] / ranked[0]["us"] - 1
                    entries[case] = ranked[0] | {"noise": noise}
        return best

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
        if not self.us("knd", case) or self.entries["knd"][case]["bytes"] < LARGE_BYTES:
            return None
        return self.bandwidth(case) / self.bandwidth("copy")

    def speedup(self, case: str, peers: Iterable[str]) -> float | None:
        """Over the fastest of these peers."""
        times = [time for peer in peers if (time := self.us(peer, case))]
        own = self.us("knd", case)
        return min(times) / own if times and own else None

    def speedups(self, peers: list[str], cases: list[str] | None = None) -> dict[str, float]:
        """For the cases that have one, the lowest first."""
        return ascending(
            {c: self.speedup(c, peers) for c in (self.cases() if cases is None else cases)}
        )

    def shares(self) -> dict[str, float]:
        return ascending({case: self.share(case) for case in self.cases()})

    def errors(self, library: str) -> list[str]:
        entries = self.entries[library].items()
        return [
            f"{library} {case}: {entry['error']}" for case, entry in entries if "error" in entry
        ]


def ascending(figures: dict[str, float | None]) -> dict[str, float]:
    present = [(case, value) for case, value in figures.items() if value]
    return dict(sorted(present, key=lambda item: item[1]))
