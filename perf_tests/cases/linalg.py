from typing import Any

from harness.case import Array, Case, Input, Sizes


def cases(xp: Any, s: Sizes) -> dict[str, Case]:
    S = s.S

    def product(a: Array, b: Array) -> Array:
        return a @ b

    def doubles(*shape: int, seed: int = 0) -> Input:
        return Input(*shape, seed=seed, dtype="float64")

    def squares(*shape: int) -> Case:
        return Case(product, doubles(*shape, shape[-1]), doubles(*shape, shape[-1], seed=1))

    def ger(a: Array, x: Array, y: Array) -> Array:
        a += xp.outer(0.5 * x, y)
        return a

    def einsum(subscripts: str, *inputs: Input) -> Case:
        return Case(
            lambda *x: xp.einsum(subscripts, *x, optimize=True),
            *inputs,
            torch=lambda *x: xp.einsum(subscripts, *x),
        )

    half = doubles(S // 2, S // 2), doubles(S // 2, S // 2, seed=1)
    heads = s.B, s.extent(256), 8, 64
    short = s.extent(1000)
    return {
        "dot": Case(lambda a, b: xp.dot(a, b), Input(s.N), Input(s.N, seed=1)),
        "dot_1k": Case(lambda a, b: xp.dot(a, b), Input(short), Input(short, seed=1)),
        "outer": Case(lambda row: xp.outer(row, row), Input(S)),
        "ger": Case(
            ger,
            Input(S, S),
            Input(S, seed=1),
            Input(S, seed=2),
            torch=lambda a, x, y: a.addr_(x, y, alpha=0.5),
        ),
        "einsum_chain": einsum(
            "ij,jk,kl->il",
            Input(S // 4, S // 4),
            Input(S // 4, S // 4, seed=1),
            Input(S // 4, 32, seed=2),
        ),
        "einsum_attention": einsum("bqhd,bkhd->bhqk", Input(*heads), Input(*heads, seed=1)),
        "gemm_i32": Case(
            product,
            Input(S // 8, S // 8, bound=9, dtype="int32"),
            Input(S // 8, S // 8, bound=9, dtype="int32", seed=1),
            torch=None if s.gpu else product,  # it has no integer product on a GPU
        ),
        "gemv": Case(product, Input(S, S), Input(S, seed=1)),
        "gemv_fortran": Case(lambda a, row: a.T @ row, Input(S, S), Input(S, seed=1)),
        "gemm_f64": Case(product, *half),
        "gemm_f64_cf": Case(lambda a, b: a @ b.T, *half),
        "gemm_f64_fc": Case(lambda a, b: a.T @ b, *half),
        "gemm_f64_ff": Case(lambda a, b: a.T @ b.T, *half),
        "matmul_4": squares(4),
        "matmul_16": squares(16),
        "matmul_4_batch": squares(s.extent(100000), 4),
        "matmul_16_batch": squares(s.extent(100000), 16),
        "matmul_32_batch": squares(s.extent(2000, 20000), 32),
        "matmul_64_batch": squares(s.extent(500, 5000), 64),
        "matmul_tall": Case(product, doubles(s.N // 8, 3), doubles(3, 3, seed=1)),
    }
