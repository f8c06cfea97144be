from typing import Any

import numpy as np

from harness.case import Case, Input, Sizes, Work


def cases(xp: Any, s: Sizes) -> dict[str, Case]:
    N, few = s.N, s.extent(1000)
    rng = np.random.default_rng(0)

    # CuPy's module has the methods of NumPy's generator, and runs them on cuRAND.
    def draw(work: Work, torch: Work | None, *inputs: Input) -> Case:
        return Case(
            lambda *x: work(rng, *x),
            *inputs,
            checked=False,
            cupy=lambda *x: work(xp.random, *x),
            torch=torch,
            jax=None,
        )

    def uniform(n: int, dtype: str) -> Case:
        return draw(
            lambda g: g.random(n, dtype=dtype),
            lambda: xp.rand(n, dtype=getattr(xp, dtype), device=xp.device),
        )

    def normal(n: int, dtype: str) -> Case:
        return draw(
            lambda g: g.standard_normal(n, dtype=dtype),
            lambda: xp.randn(n, dtype=getattr(xp, dtype), device=xp.device),
        )

    def permutation(n: int) -> Case:
        return draw(lambda g: g.permutation(n), lambda: xp.randperm(n, device=xp.device))

    return {
        "uniform": uniform(N, "float32"),
        "uniform_f64": uniform(N, "float64"),
        "normal": normal(N, "float32"),
        "normal_f64": normal(N, "float64"),
        "exponential": draw(lambda g: g.standard_exponential(N, dtype="float32"), None),
        "random_integers": draw(
            lambda g: (g.integers if g is rng else g.randint)(0, 1000, N, dtype="int64"),
            lambda: xp.randint(0, 1000, (N,), device=xp.device),
        ),
        "permutation": permutation(N // 5),
        "choice_distinct": draw(lambda g: g.choice(N // 5, s.S, replace=False), None),
        "permute_rows": draw(
            lambda g, A: g.permutation(A), None, Input(N // s.extent(64), s.extent(64))
        ),
        "choice_weighted": draw(
            lambda g, w: g.choice(s.S, N // 16, p=w / w.sum()), None, Input(s.S, dtype="float64")
        ),
        "uniform_1k": uniform(few, "float32"),
        "normal_1k": normal(few, "float32"),
        "permutation_1k": permutation(few),
    }
