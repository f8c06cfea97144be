"""The values of harness.hpp and inputs.cpp, made on a peer's own device."""

import math
from typing import Any

import numpy as np

from harness.case import Array, Input

IMAGINARY_SEEDS = 100
CHECKSUM_SEED = 99


def hashed(index: Array, seed: int) -> Array:
    x = (index + (seed + 1) * 0x3C6EF372) & 0xFFFFFFFF
    for _ in range(2):
        x = (x >> 16 ^ x) * 0x45D9F3B & 0xFFFFFFFF
    return (x >> 16 ^ x) >> 1


class Inputs:
    """Makes arrays of the namespace `xp`. Each seed's longest run of bits is kept for reuse."""

    def __init__(self, xp: Any) -> None:
        self.xp = xp
        self.kept: dict[int, Array] = {}

    def bits(self, count: int, seed: int) -> Array:
        if seed not in self.kept or len(self.kept[seed]) < count:
            self.kept[seed] = self.xp.astype(hashed(self.xp.arange(count), seed), self.xp.int32)
        return self.kept[seed][:count]

    def uniform(self, count: int, seed: int) -> Array:
        return self.xp.astype(self.bits(count, seed) >> 8, self.xp.float32) * 2.0**-23 + 0.5

    def make(self, spec: Input) -> Array:
        count = math.prod(spec.shape)
        if spec.bound:
            values = self.bits(count, spec.seed)
            values = values % spec.bound if spec.bound < 2**31 else values
        else:
            values = self.uniform(count, spec.seed)
        if spec.dtype.startswith("complex"):
            values = values + 1j * self.uniform(count, spec.seed + IMAGINARY_SEEDS)
        return self.xp.astype(values, getattr(self.xp, spec.dtype)).reshape(spec.shape)

    def zeros(self, spec: Input) -> Array:
        """For a compiler, which needs only the shape and the type."""
        zero = self.xp.astype(self.xp.arange(1), getattr(self.xp, spec.dtype))
        return self.xp.tile(zero, spec.shape)


def checksum(answer: Array) -> dict[str, float]:
    """The checksum of main.cpp for a NumPy array, and the scale of its rounding errors."""
    wide = np.complex128 if np.iscomplexobj(answer) else np.float64
    values = np.ascontiguousarray(answer, dtype=wide).ravel().view(np.float64)
    weights = (hashed(np.arange(values.size), CHECKSUM_SEED) >> 8) * 2.0**-23 - 0.5
    return {
        "checksum": float(values @ weights),
        "count": values.size,
        "scale": float(np.linalg.norm(values * weights)),
    }
