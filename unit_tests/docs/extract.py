"""extract.py PAGE OUTPUT: joins the C++ blocks of a Markdown page, with their line numbers."""

import re
import sys
from pathlib import Path

page, output = map(Path, sys.argv[1:])
text = page.read_text()
code = ""
for block in re.finditer(r"^```cpp\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
    line = text.count("\n", 0, block.start(1)) + 1
    code += f'#line {line} "{page.as_posix()}"\n{block[1]}'
output.parent.mkdir(parents=True, exist_ok=True)
output.write_text(code)
