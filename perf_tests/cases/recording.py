from typing import Any

from harness.case import Array, Case, Input, Sizes


def oscillate(x: Array, v: Array) -> Array:
    for _ in range(10):
        x += 1e-3 * v
        v -= 1e-3 * x
    return v


def cases(xp: Any, s: Sizes) -> dict[str, Case]:
    n = s.extent(1000)
    return {"loop_of_20": Case(oscillate, Input(n), Input(n, seed=1))}
