from typing import Any

from harness.case import Case, Input, Sizes


def cases(xp: Any, s: Sizes) -> dict[str, Case]:
    N, e = s.N, s.extent
    a, A, small = Input(N), Input(s.S, s.S), Input(e(1000))
    tall = Input(N // e(3), e(3))

    def logsumexp(A: Any) -> Any:
        top = A.max(1, keepdims=True)
        return xp.log(xp.exp(A - top).sum(1)) + top[:, 0]

    def var(x: Input, axis: int | None = None) -> Case:
        return Case(lambda x: x.var(axis), x, torch=lambda x: x.var(axis, correction=0))

    return {
        "cumsum": Case(lambda a: a.cumsum(0), a),
        "cumsum_axis0": Case(lambda A: A.cumsum(0), A),
        "cumsum_axis1": Case(lambda A: A.cumsum(1), A),
        "cumsum_tall_axis0": Case(lambda x: x.cumsum(0), tall, torch=None),
        "cumsum_tall_axis1": Case(lambda x: x.cumsum(1), tall),
        "cumsum_1k": Case(lambda a: a.cumsum(0), small),
        "cumprod_axis1": Case(lambda A: A.cumprod(1), Input(N // e(64), e(64))),
        "extract": Case(lambda a: a[a > 1], a, jax=None),
        "extract_1k": Case(lambda a: a[a > 1], small, jax=None),
        "nonzero": Case(lambda A: xp.where(A > 1)[1], A, jax=None),
        "var": var(a),
        "var_axis0": var(A, 0),
        "var_axis1": var(A, 1),
        "var_1k": var(small),
        "norm": Case(lambda a: xp.linalg.norm(a), a),
        "logsumexp_axis1": Case(logsumexp, A, torch=lambda A: A.logsumexp(1)),
        "nanmean_axis1": Case(lambda A: xp.nanmean(A, 1), A),
        "range_axis1": Case(lambda A: xp.amax(A, 1) - xp.amin(A, 1), A),
    }
