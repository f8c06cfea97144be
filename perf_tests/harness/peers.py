"""The Python array libraries, each behind NumPy's names."""

import importlib
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from harness.case import Array, Work

# For each device, the peers that run on it. The part of a name before a dot is its module.
PEERS = {"cpu": ["numpy", "torch", "jax"], "gpu": ["cupy", "torch", "torch.compile", "jax"]}
EAGER = ["numpy", "cupy", "torch"]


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


def astype(x: Array, dtype: Any) -> Array:
    return x.astype(dtype)


def load_cupy() -> Peer:
    cupy = importlib.import_module("cupy")
    xp = Namespace(cupy, astype=astype, bool=cupy.bool_)
    return Peer(xp, wait=lambda _: cupy.cuda.Device().synchronize(), to_numpy=cupy.asnumpy)


def load_torch(gpu: bool, compiled: bool) -> Peer:
    torch = importlib.import_module("torch")
    device = "cuda" if gpu else "cpu"
    xp = Namespace(
        torch,
        # Not torch.set_default_device, which slows every call down.
        arange=lambda *bounds, **options: torch.arange(*bounds, device=device, **options),
        ascontiguousarray=lambda x: x.contiguous(),
        astype=lambda x, dtype: x.to(dtype, copy=True),
        device=device,
        transpose=torch.permute,
    )

    def compile_afresh(work: Work) -> Work:
        torch.compiler.reset()  # or cases that share a function reach the limit on recompiling
        fused: Work = torch.compile(work, dynamic=False)
        return fused

    peer = Peer(xp, to_numpy=lambda x: x.numpy(force=True))
    if gpu:
        peer.wait = lambda _: torch.cuda.synchronize()
    if compiled:
        peer.prepare = compile_afresh
    return peer


def load_jax(gpu: bool) -> Peer:
    os.environ["JAX_PLATFORMS"] = "cuda" if gpu else "cpu"
    jax = importlib.import_module("jax")
    jax.config.update("jax_enable_x64", True)
    xp = Namespace(jax.numpy, astype=astype, ascontiguousarray=lambda x: x)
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
            return Peer(Namespace(np, astype=astype, bool=np.bool_))
