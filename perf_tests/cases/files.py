import atexit
import shutil
import tempfile
from pathlib import Path
from typing import Any

from harness.case import Array, Case, Input, Sizes


def cases(xp: Any, s: Sizes) -> dict[str, Case]:
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)

    def write(function: str, path: Path, a: Array) -> Array:
        path.unlink(missing_ok=True)
        getattr(xp, function)(str(path), a)
        return a

    def save(function: str, name: str, values: Input) -> Case:
        return Case(lambda a: write(function, folder / name, a), values, torch=None, jax=None)

    def load(function: str, name: str, values: Input) -> Case:
        def work(a: Array) -> Array:
            if not (folder / name).exists():  # during the warm-up
                write(function, folder / name, a)
            loaded = xp.load(str(folder / name))
            return loaded if function == "save" else loaded["arr_0"]

        return Case(work, values, torch=None, jax=None)

    large, medium, small = Input(s.N // 4), Input(64, s.S), Input(s.extent(1000))
    return {
        "save": save("save", "large.npy", large),
        "load": load("save", "large.npy", large),
        "save_1k": save("save", "small.npy", small),
        "load_1k": load("save", "small.npy", small),
        "savez": save("savez", "large.npz", large),
        "load_npz": load("savez", "large.npz", large),
        "savez_compressed": save("savez_compressed", "medium.npz", medium),
        "load_npz_compressed": load("savez_compressed", "medium.npz", medium),
    }
