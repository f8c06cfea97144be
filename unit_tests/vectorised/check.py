"""Reads GCC's report on loops.cpp: of the host's kernels, only the control may be scalar."""

import re
import sys
from pathlib import Path

KERNEL = re.compile(r"knd::detail::(elementwise_loop<.*>::row|reduce_loops<.*>::fold_columns) \(")

scalar = []
for function in Path(sys.argv[1]).read_text().split(";; Function ")[1:]:
    kernel = KERNEL.match(function)
    if kernel and "loop vectorized" not in function:
        scalar.append(kernel[1])

others = [name for name in scalar if "stays_scalar" not in name]
assert not others, "these kernels are scalar:\n" + "\n".join(others)
assert scalar, "the control is missing from the report"
