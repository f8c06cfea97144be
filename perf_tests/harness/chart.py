"""Draws the workloads' speed-ups as an SVG. Its colours read on a light page and on a dark one."""

import math
from html import escape
from statistics import geometric_mean

from harness.peers import EAGER, PYTHON, TITLES
from harness.results import Results
from harness.suites import GROUPS, WORKLOADS

WIDTH, TOP, ROW = 800, 74, 15
NAME_WIDTH, PLOT_WIDTH, COLUMN_WIDTH = 104, 250, 408
INK, FASTER, SLOWER, MARK = "#788491", "#2f8fdd", "#d9534f", "#e08a1e"


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'


def bar(left: float, y: float, width: float, colour: str) -> str:
    size = f'width="{max(width, 1.5):.1f}" height="9" rx="1.5"'
    return f'<rect x="{left:.1f}" y="{y - 8:.0f}" {size} fill="{colour}"/>'


def mark(x: float, y: float) -> str:
    return f'<circle cx="{x:.1f}" cy="{y - 3.5}" r="3.2" fill="{MARK}"/>'


def two_columns(cases: dict[str, float]) -> tuple[list[str], list[str]]:
    """Headings and cases, cut before the heading that is nearest the middle."""
    rows = []
    for group, names in GROUPS.items():
        present = [name for name in names.split() if name in cases]
        rows += [group, *present] if present else []
    cut = min(
        (i for i, row in enumerate(rows) if row in GROUPS), key=lambda i: abs(2 * i - len(rows))
    )
    return rows[:cut], rows[cut:]


def column(
    rows: list[str], bars: dict[str, float], marks: dict[str, float], bottom: int
) -> list[str]:
    """The scale is logarithmic, and each bar starts at 1."""
    powers = [math.log2(value) for value in (0.7, 4, *bars.values(), *marks.values())]
    low, high = min(powers), max(powers)

    def x(value: float) -> float:
        return NAME_WIDTH + PLOT_WIDTH * (math.log2(value) - low) / (high - low)

    shapes = []
    for tick in (2.0**power for power in range(math.ceil(low), math.floor(high) + 1)):
        style = f'stroke="{INK}" opacity="{0.8 if tick == 1 else 0.2}"'
        shapes.append(f'<path d="M{x(tick):.1f} {TOP - 4}V{bottom}" {style}/>')
        shapes.append(text(x(tick), bottom + 13, f"{tick:g}×", 'text-anchor="middle"'))
    for i, row in enumerate(rows):
        y = TOP + ROW * i
        if row in GROUPS:
            shapes.append(text(0, y, row, 'font-weight="700"'))
            continue
        left, right = sorted((x(1), x(bars[row])))
        shapes.append(text(8, y, row))
        shapes.append(bar(left, y, right - left, FASTER if bars[row] > 0.95 else SLOWER))
        shapes.append(text(right + 7, y, f"{bars[row]:.1f}", 'font-size="10"'))
        shapes += [mark(x(marks[row]), y)] if row in marks else []
    return shapes


def chart(results: Results) -> str:
    cases = [case for case in WORKLOADS if case in results.cases()]
    bars = results.speedups(EAGER, cases)
    if not bars:
        raise ValueError("a chart needs workloads that an eager peer has run too")
    eager = [TITLES[peer] for peer in results.peers() if peer in EAGER]
    compilers = [TITLES[peer] for peer in results.peers() if peer in PYTHON and peer not in EAGER]
    marks = results.speedups(PYTHON, list(bars)) if compilers else {}
    columns = [rows for rows in two_columns(bars) if rows]
    bottom = TOP + ROW * max(map(len, columns)) - 8

    def legend(x: int, over: str, figures: dict[str, float]) -> str:
        return text(x, 43, f"{geometric_mean(figures.values()):.2f}× {over}", 'font-size="12"')

    title = f"knd's speed-up on {len(bars)} workloads ({results.machine()})"
    rivals = ("the faster of " if len(eager) > 1 else "") + " and ".join(eager)
    shapes = [text(0, 19, title, 'font-size="16" font-weight="700"'), bar(0, 42, 18, FASTER)]
    shapes.append(legend(24, f"over {rivals} (geometric mean)", bars))
    if marks:
        shapes.append(mark(COLUMN_WIDTH + 4, 42))
        shapes.append(legend(COLUMN_WIDTH + 14, f"with {' and '.join(compilers)} too", marks))
    for i, rows in enumerate(columns):
        moved = f'<g transform="translate({i * COLUMN_WIDTH})">'
        shapes += [moved, *column(rows, bars, marks, bottom), "</g>"]
    frame = f'viewBox="-4 0 {WIDTH} {bottom + 20}" width="{WIDTH}" role="img" fill="{INK}"'
    font = 'font-family="Helvetica, Arial, sans-serif" font-size="11"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {frame} {font}>'
    return "\n".join([opening, f"<title>{escape(title)}</title>", *shapes, "</svg>\n"])
