"""What a family of Python cases imports."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Array = Any
Work = Callable[..., Array]


@dataclass(frozen=True)
class Sizes:
    """The extents of harness.hpp."""

    gpu: bool
    tiny: bool
    shift: int

    def extent(self, on_cpu: int, on_gpu: int | None = None) -> int:
        full = on_gpu if self.gpu and on_gpu is not None else on_cpu
        return (min(full, max(math.isqrt(full), 4)) if self.tiny else full) + self.shift

    @property
    def S(self) -> int:
        return self.extent(4096, 8192)

    @property
    def N(self) -> int:
        return self.S**2

    @property
    def V(self) -> int:
        return self.extent(192, 384)

    @property
    def B(self) -> int:
        return self.extent(16, 64)


class Input:
    """Describes what bench::input makes or, given a bound, bench::integers."""

    def __init__(self, *shape: int, seed: int = 0, dtype: str = "", bound: int = 0) -> None:
        self.shape = shape
        self.seed = seed
        self.dtype = dtype or ("int64" if bound else "float32")
        self.bound = bound


class Case:
    """A function and its inputs.

    A keyword named after a peer (numpy, cupy, torch, jax) gives that peer its own spelling, or
    with None leaves it out. checked=False is for a case whose answer is not NumPy's, as a random
    draw's is not.
    """

    def __init__(
        self, work: Work, *inputs: Input, checked: bool = True, **spellings: Work | None
    ) -> None:
        self.work = work
        self.inputs = inputs
        self.checked = checked
        self.spellings = spellings
