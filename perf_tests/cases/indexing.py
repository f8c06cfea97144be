from typing import Any

from harness.case import Array, Case, Input, Sizes


def scatter(a: Array, values: Array, i: Array) -> Array:
    a[i] = values
    return a


def mask_assign(a: Array) -> Array:
    a[a > 1] = 1.25
    return a


def cases(xp: Any, s: Sizes) -> dict[str, Case]:
    S, N, e = s.S, s.N, s.extent

    def periodic(u: Array) -> Array:
        around = xp.roll(u, 1, 0) + xp.roll(u, -1, 0) + xp.roll(u, 1, 1) + xp.roll(u, -1, 1)
        return u + 0.1 * (around - 4 * u)

    def gather_case(n: int) -> Case:
        return Case(lambda a, i: a[i], Input(n), Input(n, bound=n))

    def fresh_case(n: int) -> Case:
        return Case(lambda a, i: a[n - 1 - i], Input(n), Input(n, bound=n))

    def scatter_case(n: int, *row: int, checked: bool = True) -> Case:
        inputs = Input(n, *row), Input(n, *row, seed=1), Input(n, bound=n)
        return Case(scatter, *inputs, checked=checked, jax=lambda a, values, i: a.at[i].set(values))

    def select_case(n: int) -> Case:
        return Case(lambda a: a[a > 1], Input(n), jax=None)

    def assign_case(n: int) -> Case:
        return Case(mask_assign, Input(n), jax=lambda a: xp.where(a > 1, 1.25, a))

    def pad_case(side: int) -> Case:
        return Case(lambda a: xp.pad(a, 3, "reflect"), Input(side, side), torch=None)

    def tile_case(side: int) -> Case:
        return Case(lambda a: xp.tile(a, (4, 4)), Input(side, side))

    def repeat_case(n: int) -> Case:
        return Case(lambda a: xp.repeat(a, 4), Input(n), torch=lambda a: a.repeat_interleave(4))

    return {
        "take_rows": Case(
            lambda a, i: xp.take(a, i, 0),
            Input(N // 64, 64),
            Input(N // 64, bound=N // 64),
            torch=lambda a, i: a[i],
        ),
        "take_columns": Case(
            lambda a, i: xp.take(a, i, 1),
            Input(S, S),
            Input(S, bound=S),
            torch=lambda a, i: a[:, i],
        ),
        "take_along_rows": Case(
            lambda a, i: xp.take_along_axis(a, i, 1),
            Input(S, S),
            Input(S, S, bound=S),
            torch=lambda a, i: a.gather(1, i),
        ),
        "gather": gather_case(N // 4),
        "gather_fresh": fresh_case(N // 4),
        "gather_fresh_1k": fresh_case(e(1000)),
        "scatter_unordered": scatter_case(N // 4, checked=False),
        "scatter_unordered_1k": scatter_case(e(1000), checked=False),
        "gather_pairs": Case(
            lambda a, i, j: a[i, j],
            Input(S // 4, S // 4),
            Input(N // 4, bound=S // 4),
            Input(N // 4, bound=S // 4, seed=1),
        ),
        "bond_vectors": Case(
            lambda x, i, j: x[i] - x[j],
            Input(N // 16, 3),
            Input(N // 16, bound=N // 16),
            Input(N // 16, bound=N // 16, seed=1),
        ),
        "scatter": scatter_case(N // 4),
        "scatter_rows": scatter_case(N // 64, 64),
        "mask_select": select_case(N),
        "mask_assign": assign_case(N),
        "periodic2d_f64": Case(periodic, Input(S, S, dtype="float64")),
        "roll2d": Case(lambda a: xp.roll(a, (S // 2, S // 2), (0, 1)), Input(S, S)),
        "pad": pad_case(S),
        "tile": tile_case(S // 4),
        "repeat": repeat_case(N // 4),
        "repeat_each": Case(
            lambda a, counts: xp.repeat(a, counts),
            Input(N // 8),
            Input(N // 8, bound=5),
            torch=lambda a, counts: a.repeat_interleave(counts),
            cupy=None,
            jax=None,
        ),
        "gather_1k": gather_case(e(1000)),
        "scatter_1k": scatter_case(e(1000)),
        "mask_select_1k": select_case(e(1000)),
        "mask_assign_1k": assign_case(e(1000)),
        "periodic2d_64": Case(periodic, Input(e(64), e(64), dtype="float64")),
        "pad_64": pad_case(e(64)),
        "tile_16": tile_case(e(16)),
        "repeat_1k": repeat_case(e(1000)),
    }
