"""knd functions on 2-D float32 and float64 arrays of NumPy, PyTorch or CuPy, without a copy."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import _stencil

_WITH_STREAMS = (2, 10, 13)  # DLPack's CUDA, ROCm and CUDA managed memory


def laplacian(u: Any) -> Any:
    """The five-point Laplacian of u's interior, as a new array of u's library and device."""
    return _call(_stencil.laplacian, u)


def diffuse(u: Any) -> Any:
    """Takes one heat step in place, and returns a view of u's interior."""
    return _call(_stencil.diffuse, u)


@dataclass
class _Result:
    capsule: object
    device: tuple[int, int]

    def __dlpack_device__(self) -> tuple[int, int]:
        return self.device

    def __dlpack__(self, **_: object) -> object:
        # knd::to_dlpack has waited, so the elements are ready on whichever stream is asked for.
        return self.capsule


def _call(function: Callable[[object], object], u: Any) -> Any:
    packages = (sys.modules[kind.__module__.partition(".")[0]] for kind in type(u).__mro__)
    library = next((package for package in packages if hasattr(package, "from_dlpack")), None)
    if library is None:
        raise TypeError(f"expected an array of a library with DLPack, not {type(u).__name__}")
    device = u.__dlpack_device__()
    # Given knd's stream, the library makes it wait for the work that it has queued on its own.
    stream = _stencil.stream() if device[0] in _WITH_STREAMS else None
    capsule = u.__dlpack__(stream=stream, max_version=(1, 0), copy=False)
    return library.from_dlpack(_Result(function(capsule), device))
