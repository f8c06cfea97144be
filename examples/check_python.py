"""Checks examples/python: check_python.py [Numpy] [Torch] [Cupy]. The last two need a GPU."""

import importlib
import sys
import unittest
import weakref
from typing import Any

import numpy as np

stencil = importlib.import_module("stencil")


def field(dtype: str = "float64", size: int = 9) -> Any:
    """Whole numbers, so that every result is exact."""
    return np.random.default_rng(1).integers(-99, 99, (size, size + 2)).astype(dtype)


def laplacian(u: Any) -> Any:
    return u[2:, 1:-1] + u[:-2, 1:-1] + u[1:-1, 2:] + u[1:-1, :-2] - 4 * u[1:-1, 1:-1]


def assert_same(actual: Any, expected: Any) -> None:
    np.testing.assert_array_equal(actual, expected, strict=True)


class Numpy(unittest.TestCase):
    def test_any_layout(self) -> None:
        for u in field("float32"), field():
            for view in u, u.T, u[::-1], u[1::2, ::-3], u[:2], np.broadcast_to(u[0], u.shape):
                result = stencil.laplacian(view)
                self.assertIs(type(result), np.ndarray)
                assert_same(result, laplacian(view))

    def test_nothing_is_copied(self) -> None:
        u = field()[::-1, ::2]
        expected = u[1:-1, 1:-1] + laplacian(u) / 8
        interior = stencil.diffuse(u)
        assert_same(u[1:-1, 1:-1], expected)
        self.assertEqual(interior.ctypes.data, u[1:, 1:].ctypes.data)
        self.assertEqual(interior.strides, u.strides)
        self.assertFalse(stencil.laplacian(u).flags.owndata)

    def test_the_input_lives_as_long_as_its_views(self) -> None:
        u = field()
        alive = weakref.ref(u)
        results = [stencil.laplacian(u), stencil.diffuse(u)]
        del u
        self.assertIsNotNone(alive())
        results.pop()
        self.assertIsNone(alive())

    def test_refusals_leak_nothing(self) -> None:
        frozen = field()
        frozen.flags.writeable = False
        misaligned = np.zeros(76, np.uint8)[4:].view(np.float64).reshape(3, 3)
        for u, cause in (
            (frozen, "read-only"),
            (field("int64"), "holds int64"),
            (misaligned, "not aligned"),
            (np.zeros(5), "knd::"),
        ):
            references = sys.getrefcount(u)
            self.assertRaisesRegex(ValueError, cause, stencil.diffuse, u)
            self.assertEqual(sys.getrefcount(u), references)
        self.assertRaises(TypeError, stencil.laplacian, [[1.0]])


class Torch(unittest.TestCase):
    def setUp(self) -> None:
        self.torch = importlib.import_module("torch")

    def test_nothing_is_copied(self) -> None:
        for device in "cpu", "cuda":
            u = self.torch.tensor(field("float32"), device=device).T
            expected = u[1:-1, 1:-1] + laplacian(u) / 8
            interior = stencil.diffuse(u)
            self.assertEqual(interior.data_ptr(), u[1:, 1:].data_ptr())
            self.assertTrue(self.torch.equal(interior, expected))

    def test_work_on_another_stream_is_ordered(self) -> None:
        host = field(size=100)
        source = self.torch.tensor(host, device="cuda")
        u = self.torch.zeros_like(source)
        copy = self.torch.zeros_like(source[1:-1, 1:-1])
        stencil.laplacian(u)  # fills the pool, so that no allocation waits below
        self.torch.cuda.synchronize()
        with self.torch.cuda.stream(self.torch.cuda.Stream()):
            self.torch.cuda._sleep(100_000_000)
            u.copy_(source)
            result = stencil.laplacian(u)
            self.torch.cuda._sleep(100_000_000)
            copy.copy_(result)
        del result  # its memory goes back to the pool, and the next call takes it
        stencil.laplacian(self.torch.zeros_like(source))
        self.torch.cuda.synchronize()
        assert_same(copy.cpu().numpy(), laplacian(host))


class Cupy(unittest.TestCase):
    def setUp(self) -> None:
        self.cupy = importlib.import_module("cupy")

    def test_nothing_is_copied(self) -> None:
        host = field()[::-1]
        u = self.cupy.asarray(field())[::-1]
        interior = stencil.diffuse(u)
        self.assertIs(type(interior), self.cupy.ndarray)
        self.assertEqual((interior.data.ptr, interior.strides), (u[1:, 1:].data.ptr, u.strides))
        assert_same(u.get()[1:-1, 1:-1], host[1:-1, 1:-1] + laplacian(host) / 8)

    def test_work_on_another_stream_is_ordered(self) -> None:
        host = field(size=100)
        source = self.cupy.asarray(host)
        u = self.cupy.zeros_like(source)
        late_copy = self.cupy.ElementwiseKernel(
            "T x", "T y", "for (auto t = clock64(); clock64() - t < 50000000;); y = x"
        )
        stencil.laplacian(u)  # fills the pool, so that no allocation waits below
        with self.cupy.cuda.Stream(non_blocking=True):
            late_copy(source, u)
            assert_same(stencil.laplacian(u).get(), laplacian(host))


if __name__ == "__main__":
    unittest.main(defaultTest="Numpy")
