"""extract.py PAGE OUTPUT: joins the C++ blocks of a Markdown page into a program."""

import re
import sys
from pathlib import Path

FRAME = """#undef NDEBUG
#include <cassert>
#include <iostream>
#include <knd/knd.hpp>

int main(int argc, char** argv) {{
Kokkos::ScopeGuard kokkos(argc, argv);
{}
}}
"""

page, output = map(Path, sys.argv[1:])
code = "".join(re.findall(r"^```cpp\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE))
if not code:
    sys.exit(f"{page} has no C++")
output.write_text(code if "int main(" in code else FRAME.format(code))
