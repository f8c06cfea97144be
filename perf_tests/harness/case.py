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

    A keyword named after a peer (numpy, cupy, torch, torch_compile, jax) gives that peer its own
    spelling, or with None leaves it out. `arrange` turns the inputs into the function's arguments
    before the clock starts. checked=False is for a case whose answer is not NumPy's, as a random
    draw's is not.
    """

    def __init__(
        self,
        work: Work,
        *inputs: Input,
        arrange: Work = lambda *inputs: inputs,
        checked: bool = True,
        **spellings: Work | None,
    ) -> None:
        self.work = work
        self.inputs = inputs
        self.arrange = arrange
        self.checked = checked
        self.spellings = spellings

    def spelling(self, peer: str) -> Work | None:
        of_module = self.spellings.get(peer.partition(".")[0], self.work)
        return self.spellings.get(peer.replace(".", "_"), of_module)

    def whole(self, xp: Any, work: Work) -> Work:
        """What is timed, given a peer's spelling as that peer compiled it."""
        return work


class Program(Case):
    """A step that is repeated. It returns its first `changed` arguments anew, the answer first."""

    def __init__(
        self, step: Work, steps: int, changed: int, *inputs: Input, **options: Any
    ) -> None:
        super().__init__(step, *inputs, **options)
        self.steps = steps
        self.changed = changed

    def whole(self, xp: Any, work: Work) -> Work:
        def run(*arguments: Array) -> Array:
            state = [xp.copy(x) for x in arguments[: self.changed]]
            for _ in range(self.steps):
                state = work(*state, *arguments[self.changed :])
            return state[0]

        return run
