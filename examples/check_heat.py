"""Runs the heat example on fields that NumPy writes, and compares it with NumPy's own answer.

Usage: check_heat.py PROGRAM
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

RATE = 0.1
STEPS = 25


def stepped(start: NDArray[Any]) -> NDArray[Any]:
    u = start.astype(np.float64)
    inside = (slice(1, -1),) * u.ndim
    for _ in range(STEPS):
        laplacian = sum(np.roll(u, 1, k) + np.roll(u, -1, k) - 2 * u for k in range(u.ndim))
        u[inside] = (u + RATE * laplacian)[inside]
    return u


def run(
    program: Path, folder: Path, field: NDArray[Any], steps: str = str(STEPS)
) -> subprocess.CompletedProcess[str]:
    np.save(folder / "field.npy", field)
    command = [str(program), "field.npy", steps]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=False)


def check_answer(program: Path, folder: Path, field: NDArray[Any]) -> None:
    done = run(program, folder, field)
    assert done.returncode == 0, done.stdout + done.stderr
    result, expected = np.load(folder / "heat_result.npy"), stepped(field)
    assert result.dtype == field.dtype and np.isfortran(result) == np.isfortran(field)
    np.testing.assert_allclose(result, expected, rtol=2 * STEPS * np.finfo(field.dtype).eps)
    printed = [float(x) for x in re.findall(r"(?:min|mean|max) ([^,\s]+)", done.stdout)]
    np.testing.assert_allclose(printed, [expected.min(), expected.mean(), expected.max()], 2e-5)


def check_refusal(done: subprocess.CompletedProcess[str], message: str) -> None:
    assert done.returncode == 1 and message in done.stderr, done.stdout + done.stderr


def main(program: Path, folder: Path) -> None:
    check_refusal(run(program, folder, np.ones(9)), "is 1-D, not 2-D or 3-D")
    check_refusal(run(program, folder, np.ones((9, 2))), "at least 3 points")
    check_refusal(run(program, folder, np.ones((9, 9), np.int32)), "holds int32")
    check_refusal(run(program, folder, np.full((9, 9), np.nan)), "NaN")
    check_refusal(run(program, folder, np.ones((9, 9)), "1e3"), "usage")
    assert not (folder / "heat_result.npy").exists()

    rng = np.random.default_rng(1)
    plate, block = rng.uniform(1, 2, (301, 258)), rng.uniform(1, 2, (19, 70, 45))
    check_answer(program, folder, plate)
    check_answer(program, folder, np.asfortranarray(plate, np.float32))
    check_answer(program, folder, np.asfortranarray(block))
    check_answer(program, folder, block.astype(np.float32))
    print("heat agrees with NumPy")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]).resolve(), Path(temporary))
