from typing import Any

from harness.case import Array, Case, Input, Sizes


def rotate(u: Array, v: Array) -> Array:
    du = 1e-3 * v
    v -= 1e-3 * u
    u += du
    return v


def cases(xp: Any, s: Sizes) -> dict[str, Case]:
    S, N, e = s.S, s.N, s.extent

    def pieces(count: int, *shape: int) -> list[Input]:
        return [Input(*shape, seed=seed) for seed in range(count)]

    def created(make: Any) -> Case:
        return Case(make, torch=None, jax=None)

    def offsets() -> Array:
        index = xp.arange(S, dtype="float32")
        return index[:, None] - index

    return {
        "concatenate": Case(lambda *x: xp.concatenate(x, 1), *pieces(2, S, S // 2)),
        "concatenate_axis0": Case(lambda *x: xp.concatenate(x), *pieces(2, S // 2, S)),
        "stack_channels": Case(lambda *x: xp.stack(x, -1), *pieces(3, N // 3)),
        "concatenate_1k": Case(lambda *x: xp.concatenate(x), *pieces(2, e(500))),
        "concatenate_many": Case(lambda *x: xp.concatenate(x), *pieces(e(500), e(100)), jax=None),
        "stack_columns": Case(lambda *x: xp.stack(x, 1), *pieces(e(100), e(10_000)), jax=None),
        "ones": created(lambda: xp.ones(N, "float32")),
        "arange": created(lambda: xp.arange(N, dtype="int32")),
        "linspace": created(lambda: xp.linspace(0, 1, N)),
        "linspace_1k": created(lambda: xp.linspace(0, 1, e(1000))),
        "tril": Case(lambda A: xp.tril(A), Input(S, S)),
        "meshgrid": Case(lambda x, y: xp.meshgrid(x, y)[1], *pieces(2, S), torch=None, jax=None),
        "from_function": created(offsets),
        "fuse": Case(rotate, *pieces(2, N), jax=None),
        "fuse_1k": Case(rotate, *pieces(2, e(1000)), jax=None),
    }
