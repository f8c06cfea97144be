from typing import Any

from harness.case import Array, Case, Input, Sizes


def cases(xp: Any, s: Sizes) -> dict[str, Case]:
    N, e = s.N, s.extent
    A, images = Input(s.S, s.S), Input(s.B, e(64), e(128), e(128))

    def softmax_case(x: Input, axis: int = 1) -> Case:
        return Case(lambda x: xp.softmax(x, axis), x)

    def maxpool2x2(x: Array) -> Array:
        rows = xp.maximum(x[..., :-1:2, :], x[..., 1::2, :])
        return xp.maximum(rows[..., :-1:2], rows[..., 1::2])

    def maxpool2x2_case(x: Input) -> Case:
        window = 1, 1, 2, 2
        return Case(
            maxpool2x2,
            x,
            torch=lambda x: xp.max_pool2d(x, 2),
            jax=lambda x: xp.lax.reduce_window(x, -xp.inf, xp.lax.max, window, window, "VALID"),
        )

    def maxpool3x3_padded(x: Array) -> Array:
        x = xp.pad(x, ((0, 0), (0, 0), (1, 1), (1, 1)), constant_values=-xp.inf)
        x = xp.maximum(xp.maximum(x[..., :-2:2, :], x[..., 1:-1:2, :]), x[..., 2::2, :])
        return xp.maximum(xp.maximum(x[..., :-2:2], x[..., 1:-1:2]), x[..., 2::2])

    def conv2d_3x3(x: Array, w: Array) -> Array:
        n = x.shape[-1]
        x = xp.pad(x, ((0, 0), (0, 0), (1, 1), (1, 1)))
        patches = xp.stack([x[..., i : i + n, j : j + n] for i in range(3) for j in range(3)], 2)
        return (w.reshape(len(w), -1) @ patches.reshape(len(x), -1, n * n)).reshape(
            len(x), -1, n, n
        )

    def correlate_3x3(A: Array, v: Array) -> Array:
        n = len(A) - 2
        return sum(v[i, j] * A[i : i + n, j : j + n] for i in range(3) for j in range(3))

    return {
        "softmax": softmax_case(A),
        "softmax_axis0": softmax_case(A, 0),
        "softmax_rows_of_128": softmax_case(Input(N // e(128), e(128))),
        "softmax_rows_of_10": softmax_case(Input(N // e(10), e(10))),
        "softmax_64": softmax_case(Input(e(64), e(64))),
        "softmax_bias": Case(lambda A, bias: xp.softmax(A + bias, 1), A, Input(s.S, seed=1)),
        "cross_entropy": Case(
            lambda A, labels: -xp.log(xp.softmax(A, 1)[xp.arange(len(A)), labels]),
            A,
            Input(s.S, bound=s.S, seed=1),
            torch=lambda A, labels: xp.nn.functional.cross_entropy(A, labels, reduction="none"),
        ),
        "maxpool2x2": maxpool2x2_case(images),
        "maxpool3x3_padded": Case(
            maxpool3x3_padded, images, torch=lambda x: xp.max_pool2d(x, 3, 2, 1)
        ),
        "maxpool2x2_64": maxpool2x2_case(Input(1, 1, e(64), e(64))),
        "conv2d_3x3": Case(
            conv2d_3x3,
            Input(s.B, e(64), e(56), e(56)),
            Input(e(64), e(64), 3, 3, seed=1),
            torch=lambda x, w: xp.conv2d(x, w, padding=1),
        ),
        "convolve_9": Case(
            lambda a, v: xp.convolve(a, v), Input(N), Input(e(9), seed=1), torch=None
        ),
        "correlate_3x3": Case(
            correlate_3x3,
            A,
            Input(3, 3, seed=1),
            torch=lambda A, v: xp.conv2d(A[None, None], v[None, None])[0, 0],
        ),
    }
