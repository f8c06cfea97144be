"""The Python array libraries, each behind NumPy's names."""

import importlib
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from harness.case import Array, Work

# For each device, the peers that run on it. The part of a name before a dot is its module.
PEERS = {"cpu": ["numpy", "torch", "jax"], "gpu": ["cupy", "torch", "torch.compile", "jax"]}
EAGER = ["numpy", "cupy", "torch"]
TITLES = {
    "numpy": "NumPy",
    "cupy": "CuPy",
    "torch": "PyTorch",
    "torch.compile": "torch.compile",
    "jax": "JAX",
}
PYTHON = list(TITLES)
# Those that compile kernels as they run, and keep them on disk.
COMPILING = ["cupy", "torch.compile", "jax"]


def module_of(peer: str) -> str:
    return peer.partition(".")[0]


class Namespace:
    """A module, with the functions that it spells differently from NumPy replaced."""

    def __init__(self, module: Any, **replacements: Any) -> None:
        self.module = module
        vars(self).update(vars(module), **replacements)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.module, name)


@dataclass
class Peer:
    xp: Any
    wait: Callable[[Array], object] = lambda result: None
    prepare: Callable[[Work], Work] = lambda work: work
    to_numpy: Callable[[Array], Array] = np.asarray
    free_cached_memory: Callable[[], object] = lambda: None


def like_numpy(module: Any, **others: Any) -> Namespace:
    """With the functions that the cases use and NumPy lacks. `frame` pads with one zero."""

    def softmax(x: Array, axis: int) -> Array:
        powers = module.exp(x - x.max(axis, keepdims=True))
        return powers / powers.sum(axis, keepdims=True)

    def erf(x: Array) -> Array:  # Abramowitz and Stegun's 7.1.26, which is within 1.5e-7
        t = 1 / (1 + 0.3275911 * abs(x))
        series = 1.421413741 + t * (-1.453152027 + t * 1.061405429)
        series = t * (0.254829592 + t * (-0.284496736 + t * series))
        return module.copysign(1 - series * module.exp(-x * x), x)

    added = {
        "astype": lambda x, dtype: x.astype(dtype),
        "bool": module.bool_,
        "erf": erf,
        "frame": lambda x: module.pad(x, 1),
        "softmax": softmax,
    }
    return Namespace(module, **added | others)


def load_cupy() -> Peer:
    cupy = importlib.import_module("cupy")
    return Peer(
        like_numpy(cupy, erf=cupy.ElementwiseKernel("T x", "T y", "y = erf(x)", "bench_erf")),
        wait=lambda _: cupy.cuda.Device().synchronize(),
        to_numpy=cupy.asnumpy,
        free_cached_memory=cupy.get_default_memory_pool().free_all_blocks,
    )


def load_torch(gpu: bool, compiled: bool) -> Peer:
    torch = importlib.import_module("torch")
    device = "cuda" if gpu else "cpu"
    xp = Namespace(
        torch,
        # Not torch.set_default_device, which slows every call down.
        arange=lambda *bounds, **options: torch.arange(*bounds, device=device, **options),
        ascontiguousarray=lambda x: x.contiguous(),
        astype=lambda x, dtype: x.to(dtype, copy=True),
        copy=torch.clone,
        device=device,
        frame=lambda x: torch.nn.functional.pad(x, (1, 1) * x.ndim),
        transpose=torch.permute,
    )

    def compile_afresh(work: Work) -> Work:
        torch.compiler.reset()  # or cases that share a function reach the limit on recompiling
        fused: Work = torch.compile(work, dynamic=False)
        return fused

    peer = Peer(xp, to_numpy=lambda x: x.numpy(force=True))
    if gpu:
        peer.wait = lambda _: torch.cuda.synchronize()
        peer.free_cached_memory = torch.cuda.empty_cache
    if compiled:
        peer.prepare = compile_afresh
    return peer


def load_jax(gpu: bool) -> Peer:
    os.environ["JAX_PLATFORMS"] = "cuda" if gpu else "cpu"
    jax = importlib.import_module("jax")
    jax.config.update("jax_enable_x64", True)
    jax.config.update("jax_default_matmul_precision", "highest")  # as the others: no TF32
    jax.config.update("jax_compilation_cache_dir", str(Path.home() / ".cache/knd/jax"))
    jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
    xp = like_numpy(
        jax.numpy,
        ascontiguousarray=lambda x: x,
        copy=lambda x: x,  # its arrays are never written
        erf=jax.lax.erf,
        lax=jax.lax,
        softmax=jax.nn.softmax,
    )
    return Peer(xp, wait=jax.block_until_ready, prepare=jax.jit)


def load(name: str, gpu: bool) -> Peer:
    match name:
        case "cupy":
            return load_cupy()
        case "torch" | "torch.compile":
            return load_torch(gpu, compiled=name == "torch.compile")
        case "jax":
            return load_jax(gpu)
        case _:
            return Peer(like_numpy(np))
