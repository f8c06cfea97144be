import functools
from typing import Any

from harness.case import Array, Case, Input, Sizes, Work


def cases(xp: Any, s: Sizes) -> dict[str, Case]:
    n, e = s.N // 4, s.extent
    x, small, labels = Input(n), Input(e(1000)), Input(n, bound=1000)

    def case(work: Work, *inputs: Input) -> Case:
        """NumPy and CuPy are the peers here; the others spell most of this family differently."""
        return Case(work, *inputs, torch=None, jax=None)

    def rows_of(length: int) -> Input:
        return Input(n // e(length) + 1, e(length))

    def sort(a: Array) -> Array:
        return xp.sort(a)

    def argsort(a: Array) -> Array:
        return xp.argsort(a, kind="stable")

    def median(a: Array) -> Array:
        return xp.median(a, -1)

    def histogram(a: Array, weights: Array = None) -> Array:
        return xp.histogram(a, 256, (0.5, 1.5), weights=weights)[0]

    def bincount(*arrays: Array) -> Array:
        return xp.bincount(*arrays)

    @functools.cache
    def table(size: int, steps: int) -> Array:
        return (xp.arange(size) / steps + 0.5).astype(xp.float32)

    def search(size: int, count: int) -> Case:
        return case(lambda v: xp.searchsorted(table(size, size), v), Input(count))

    def add_at(target: tuple[int, ...], terms: tuple[int, ...]) -> Case:
        def work(i: Array, v: Array) -> Array:
            a = xp.zeros(target, xp.float32)
            xp.add.at(a, i, v)
            return a

        return case(work, Input(terms[0], bound=target[0]), Input(*terms, seed=1))

    return {
        "sort": Case(sort, x, torch=lambda a: a.sort()[0]),
        "sort_f64": case(sort, Input(n, dtype="float64")),
        "sort_rows_64k": case(sort, rows_of(65536)),
        "sort_rows_4k": case(sort, rows_of(4096)),
        "sort_rows_256": case(sort, rows_of(256)),
        "sort_rows_8": case(sort, rows_of(8)),
        "sort_axis0": case(lambda a: xp.sort(a, 0), rows_of(4096)),
        "sort_50k": case(sort, Input(e(50000))),
        "sort_1k": case(sort, small),
        "argsort": case(argsort, x),
        "argsort_i64": case(argsort, labels),
        "argsort_rows_256": case(argsort, rows_of(256)),
        "argsort_1k": case(argsort, small),
        "searchsorted": search(n // 4, n // 4),
        "searchsorted_256": search(e(256), n),
        "searchsorted_1k": search(e(1000), e(1000)),
        "unique": case(lambda a: xp.unique(a), x),
        "unique_1k": case(lambda a: xp.unique(a), small),
        "unique_counts": case(lambda a: xp.unique(a, return_counts=True)[1], labels),
        "unique_inverse": case(lambda a: xp.unique(a, return_inverse=True)[1], labels),
        "median": case(median, x),
        "median_rows_4k": case(median, rows_of(4096)),
        "median_rows_9": case(median, rows_of(9)),
        "median_1k": case(median, small),
        "quantile": case(lambda a: xp.quantile(a, 0.9), x),
        "histogram": case(histogram, x),
        "histogram_1k": case(histogram, small),
        "histogram_edges": case(lambda a: xp.histogram(a, table(257, 256))[0], x),
        "histogram_weighted": case(histogram, x, Input(n, seed=1)),
        "bincount": case(bincount, Input(n, bound=256)),
        "bincount_u8": case(bincount, Input(n, bound=256, dtype="uint8")),
        "bincount_sparse": case(bincount, Input(n, bound=n // 4)),
        "bincount_1k": case(bincount, Input(e(1000), bound=100)),
        "bincount_weighted": case(bincount, Input(n, bound=256), Input(n, seed=1, dtype="float64")),
        "add_at": add_at((n // 4,), (n,)),
        "add_at_repeatable": add_at((n // 4,), (n,)),
        "add_at_few": add_at((e(256),), (n,)),
        "add_at_rows": add_at((e(4096), e(64)), (n // 64, e(64))),
        "add_at_1k": add_at((e(100),), (e(1000),)),
    }
