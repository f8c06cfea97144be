from typing import Any

import numpy as np

from harness.case import Array, Case, Input, Sizes

mid, lo, hi = slice(1, -1), slice(None, -2), slice(2, None)


def heat2d(u: Array) -> Array:
    return u[mid, mid] + 0.1 * (u[hi, mid] + u[lo, mid] + u[mid, hi] + u[mid, lo] - 4 * u[mid, mid])


def heat3d(u: Array) -> Array:
    return u[mid, mid, mid] + 0.1 * (
        u[hi, mid, mid]
        + u[lo, mid, mid]
        + u[mid, hi, mid]
        + u[mid, lo, mid]
        + u[mid, mid, hi]
        + u[mid, mid, lo]
        - 6 * u[mid, mid, mid]
    )


def cases(xp: Any, s: Sizes) -> dict[str, Case]:
    S, N, V, e = s.S, s.N, s.V, s.extent
    a, b, A = Input(N), Input(N, seed=1), Input(S, S)

    def permuted(x: Input, order: tuple[int, ...]) -> Case:
        return Case(lambda x: xp.ascontiguousarray(xp.transpose(x, order)), x)

    def gelu(a: Array) -> Array:
        return 0.5 * a * (1 + xp.tanh(0.79788456 * (a + 0.044715 * a * a * a)))

    return {
        "add": Case(lambda a, b: a + b, a, b),
        "add_row": Case(lambda A, row: A + row, A, Input(S, seed=1)),
        "add_col": Case(lambda A, column: A + column, A, Input(S, 1, seed=1)),
        "add_transposed": Case(lambda A, C: A + C.T, A, Input(S, S, seed=1)),
        "scale_step2": Case(lambda A: A[::2, ::2] * 2, A),
        "scale_u8": Case(
            lambda x: x * np.float32(1 / 255),
            Input(N, dtype="uint8", bound=256),
            torch=lambda x: x * (1 / 255),
        ),
        "exp": Case(lambda a: xp.exp(a), a),
        "transpose": permuted(A, (1, 0)),
        "nchw_to_nhwc": permuted(Input(s.B, e(3), e(512), e(512)), (0, 2, 3, 1)),
        "permute6": permuted(Input(e(4, 16), *[e(16)] * 3, e(32), e(32)), (5, 3, 1, 4, 0, 2)),
        "square_axpy": Case(lambda a, b: a * a + b * 2, a, b),
        "gelu": Case(gelu, a),
        "leaky_relu": Case(lambda a: xp.where(a > 1, a, 0.01 * a), a),
        "heat2d_f64": Case(heat2d, Input(S, S, dtype="float64")),
        "heat3d_f64": Case(heat3d, Input(V, V, V, dtype="float64")),
        "add_1k": Case(lambda a, b: a + b, Input(e(1000)), Input(e(1000), seed=1)),
        "heat2d_64": Case(heat2d, Input(e(64), e(64), dtype="float64")),
    }
