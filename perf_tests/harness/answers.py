"""Holds each library's checksums to NumPy's."""

import math

from harness.results import Results

TOLERANCE = 1e-4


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
