"""One run's table and summary, as Markdown."""

from collections.abc import Iterable
from statistics import geometric_mean

from harness.peers import EAGER, PYTHON
from harness.results import Results
from harness.suites import SMALL_WORKLOADS

SLOWER = 1.1
LOW_SHARE = 0.75
WORST_ROWS = 25


def markdown(header: list[str], rows: list[list[str]]) -> str:
    widths = [max(4, *map(len, column)) for column in zip(header, *rows, strict=True)]
    rule = ["-" * widths[0]] + ["-" * (width - 1) + ":" for width in widths[1:]]

    def line(cells: list[str]) -> str:
        figures = map(str.rjust, cells[1:], widths[1:])
        return "| " + " | ".join([cells[0].ljust(widths[0]), *figures]) + " |"

    return "\n".join(map(line, [header, rule, *rows]))


def cell(value: float | None, pattern: str) -> str:
    return "" if value is None else pattern.format(value)


def table(results: Results, cases: list[str]) -> str:
    peers = results.peers()

    def time(library: str, case: str) -> str:
        us = results.us(library, case)
        return cell(us, "{:.0f}" if us and us >= 100 else "{:#.3g}")

    def row(case: str) -> list[str]:
        return [
            f"{case} {results.descriptions.get(case, '')}".strip(),
            time("knd", case),
            cell(results.share(case), "{:.0%}"),
            *(time(peer, case) for peer in peers),
            *(cell(results.speedup(case, over), "{:.2f}x") for over in (EAGER, PYTHON)),
        ]

    header = ["case", "knd", "of copy", *peers, "over eager", "over all"]
    return markdown(header, list(map(row, cases)))


def listed(figures: Iterable[tuple[str, float]], pattern: str) -> str:
    return ", ".join(f"{case} {pattern.format(value)}" for case, value in figures) or "none"


def summary(results: Results) -> str:
    large = [case for case in results.cases() if case not in SMALL_WORKLOADS]
    small = [case for case in results.cases() if case in SMALL_WORKLOADS]
    eager, shares = results.speedups(EAGER), results.shares()
    means = {
        "over the faster eager peer": eager,
        "over the fastest Python peer, JIT included": results.speedups(PYTHON),
        "the small workloads, over the same": results.speedups(PYTHON, small),
        **{f"over {p}": results.speedups([p]) for p in results.peers() if p != "eigen"},
        "over eigen, without the small workloads": results.speedups(["eigen"], large),
        "of the copy's bandwidth": shares,
    }
    rows = []
    for title, figures in means.items():
        if figures:
            pattern = "{:.0%}" if figures is shares else "{:.2f}x"
            mean = cell(geometric_mean(figures.values()), pattern)
            rows.append([title, str(len(figures)), mean, listed([*figures.items()][:1], pattern)])

    def slower(than: str, speedups: dict[str, float]) -> list[str]:
        losses = (item for item in speedups.items() if item[1] * SLOWER < 1)
        return [f"- Over 10% slower than {than}: {listed(losses, '{:.2f}x')}."] if speedups else []

    notes = slower("the faster eager peer", eager)
    notes += slower("hand-written Kokkos", results.speedups(["kokkos"]))
    if shares and not results.descriptions:
        low = (item for item in shares.items() if item[1] < LOW_SHARE)
        notes.append(f"- Under {LOW_SHARE:.0%} of the copy's bandwidth: {listed(low, '{:.0%}')}.")
    return "\n".join([markdown(["knd", "cases", "geometric mean", "lowest"], rows), "", *notes])


def report(results: Results) -> str:
    parts = [
        f"{results.machine()}; copy {results.bandwidth('copy'):.1f} GB/s; extents shifted by"
        f" {results.shift}. Times are in µs, and ratios are a peer's time over knd's."
    ]
    if len(results.descriptions) > WORST_ROWS:
        worst = {
            "The worst against the faster eager peer:": results.speedups(EAGER),
            "The lowest shares of the copy's bandwidth:": results.shares(),
        }
        for title, figures in worst.items():
            parts += [title, table(results, list(figures)[:WORST_ROWS])] if figures else []
    else:
        parts.append(table(results, results.cases()))
    return "\n\n".join([*parts, summary(results)])
