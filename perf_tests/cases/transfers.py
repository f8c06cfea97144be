from typing import Any

from harness.case import Case, Input, Sizes


def cases(xp: Any, s: Sizes) -> dict[str, Case]:
    # NumPy gives the answer. The yardstick is a pinned copy, not another library.
    copy = Case(lambda a: a.copy(), Input(s.N), cupy=None, torch=None, jax=None)
    return {"to_device": copy, "to_host": copy}
