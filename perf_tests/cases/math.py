from typing import Any

from harness.case import Case, Input, Sizes


def cases(xp: Any, s: Sizes) -> dict[str, Case]:
    N, few = s.N, s.extent(1000)
    a, d, small = Input(N), Input(N, dtype="float64"), Input(few)
    c, z = Input(N // 4, dtype="complex64"), Input(N // 4, dtype="complex128")

    def call(name: str, *inputs: Input) -> Case:
        return Case(lambda *x: getattr(xp, name)(*x), *inputs)

    def squared(x: Input) -> Case:
        return Case(lambda a: a**2, x)

    return {
        "log": call("log", a),
        "sin": call("sin", a),
        "tanh": call("tanh", a),
        "sqrt": call("sqrt", a),
        "logistic": Case(lambda a: 1 / (1 + xp.exp(-a)), a, torch=lambda a: xp.sigmoid(a)),
        "log1pexp": Case(
            lambda a: xp.logaddexp(a, 0), a, torch=lambda a: xp.nn.functional.softplus(a)
        ),
        "self_product": Case(lambda a: a * a, a),
        "pow_2": squared(a),
        "pow_real": Case(lambda a: a**1.7, a),
        "remainder": Case(lambda a: a % 0.3, a),
        "exp_f64": call("exp", d),
        "log_f64": call("log", d),
        "sin_f64": call("sin", d),
        "pow_2_f64": squared(d),
        "exp_c64": call("exp", c),
        "log_c64": call("log", c),
        "sqrt_c64": call("sqrt", c),
        "pow_2_c64": squared(c),
        "divide_c64": Case(lambda a: (a - 1) / a, c),
        "exp_c128": call("exp", z),
        "tanh_c128": call("tanh", z),
        "exp_1k": call("exp", small),
        "sqrt_1k": call("sqrt", small),
        "self_product_1k": Case(lambda a: a * a, small),
        "pow_2_1k": squared(small),
        "sin_f64_1k": call("sin", Input(few, dtype="float64")),
        "exp_c64_1k": call("exp", Input(few, dtype="complex64")),
        "pow_2_i32": squared(Input(N, dtype="int32", bound=1000)),
        "abs_c64": call("abs", c),
        "atan2": call("arctan2", a, Input(N, seed=1)),
    }
