"""Answers the tests' questions with NumPy. Each request is a line that calls `make` or `check`."""

import sys
import warnings

import numpy as np
import scipy.ndimage
import scipy.signal
import scipy.special

THREW = object()


def array(dtype, shape, hexadecimal):
    return np.frombuffer(bytes.fromhex(hexadecimal), dtype).reshape(shape).copy()


def evaluate(source, names):
    """The value of the last of some statements that `;` separates."""
    scope = {"np": np, "array": array, "scipy": scipy, "nan": np.nan, "inf": np.inf, **names}
    scope["rng"] = np.random.default_rng(list(source.encode()))
    *statements, last = source.split(";")
    for statement in statements:
        exec(statement.strip(), scope)
    return eval(last.strip(), scope)


def make(dtype, source, **names):
    values = np.asarray(evaluate(source, names)).astype(dtype)
    return " ".join(map(str, ["ok", values.ndim, *values.shape, values.tobytes().hex()]))


def compare(actual, expected, epsilons, of_largest):
    if isinstance(actual, list):
        assert len(actual) == len(expected), f"{len(actual)} results, not {len(expected)}"
        for one, other in zip(actual, expected, strict=True):
            compare(one, other, epsilons, of_largest)
        return
    actual, expected = np.asarray(actual), np.asarray(expected)
    assert actual.dtype == expected.dtype, f"the type is {actual.dtype}, not {expected.dtype}"
    assert actual.shape == expected.shape, f"the shape is {actual.shape}, not {expected.shape}"
    if actual.dtype.kind not in "fc":
        np.testing.assert_array_equal(actual, expected)
        return
    limits = np.finfo(actual.dtype)
    largest = np.abs(expected[np.isfinite(expected)]).max(initial=0) if of_largest else 0
    floor = epsilons * max(limits.eps * largest, limits.smallest_subnormal)
    np.testing.assert_allclose(actual, expected, rtol=epsilons * limits.eps, atol=floor)


def check(actual, thrown, source, epsilons, of_largest, /, **names):
    try:
        expected = evaluate(source, names)
    except (ValueError, IndexError, OverflowError, ZeroDivisionError) as error:
        return "ok" if actual is THREW else f"NumPy raises {error!r}, and knd does not"
    if actual is THREW:
        return f"NumPy gives {expected!r}, and knd throws: {thrown}"
    try:
        compare(actual, expected, epsilons, of_largest)
    except AssertionError as error:
        return f"{error}\nwith {names}"
    return "ok"


def main():
    warnings.simplefilter("ignore")
    np.set_printoptions(threshold=64)
    for request in sys.stdin:
        try:
            reply = eval(request, {**globals(), "nan": np.nan, "inf": np.inf})
        except Exception as error:
            reply = f"the case is broken: {error!r}"
        print(reply.replace("\n", "\t"), flush=True)


if __name__ == "__main__":
    main()
