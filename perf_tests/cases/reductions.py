from typing import Any

from harness.case import Case, Input, Sizes


def cases(xp: Any, s: Sizes) -> dict[str, Case]:
    N, e = s.N, s.extent
    a, A = Input(N), Input(s.S, s.S)
    tall, images = Input(N // e(3), e(3)), Input(s.B, e(64), e(128), e(128))
    p, q = Input(e(2048, 4096), 1, e(8)), Input(1, e(2048, 4096), e(8), seed=1)
    return {
        "sum": Case(lambda a: a.sum(), a),
        "sum_axis0": Case(lambda A: A.sum(0), A),
        "sum_axis1": Case(lambda A: A.sum(1), A),
        "sum_tall_axis0": Case(lambda x: x.sum(0), tall),
        "sum_tall_axis1": Case(lambda x: x.sum(1), tall),
        "sum_1011": Case(lambda x: x.sum((0, 2, 3)), images),
        "sum_0101": Case(lambda x: x.sum((1, 3)), images),
        "argmax_axis1": Case(lambda A: A.argmax(1), A),
        "squared_error": Case(lambda a, b: ((a - b) ** 2).sum(), a, Input(N, seed=1)),
        "pairwise_dist": Case(lambda p, q: ((p - q) ** 2).sum(2), p, q),
        "sum_1k": Case(lambda a: a.sum(), Input(e(1000))),
    }
