"""Holds the docs to the tree: links lead somewhere, and code and listed functions are tested."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("perf_tests/*.md")]
LINK = r"\]\((?!http)(?=[^)])([\w./-]*)(?:#([\w-]+))?\)"


def numpy_comparisons():
    """The text of every EXPECT_NUMPY call, and of the macros that are defined to make one."""
    for path in ROOT.glob("unit_tests/*/*.[ch]pp"):
        source = path.read_text()
        macros = re.findall(r"#define (\w+)\((?:.*\\\n)*.*EXPECT_NUMPY", source)
        for match in re.finditer(rf"\b({'|'.join(['EXPECT_NUMPY', *macros])})\w*\(", source):
            yield source[match.start() : source.find(";\n", match.end())]


def leads_somewhere(page, path, anchor):
    target = page.parent / path if path else page
    if not anchor or not target.is_file():
        return target.exists()
    headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
    return anchor in (re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings)


class Pages(unittest.TestCase):
    def test_every_function_is_compared_with_numpy(self):
        page = (ROOT / "docs/from-numpy.md").read_text().split("## Habits from")[0]
        spellings = " ".join(re.findall(r"^\|.* \| (.*) \|$", page, re.MULTILINE))
        listed = set(re.findall(r"(?:knd::(?:\w+::)?|`g\.)(\w+)(?:<\w+>)?\(", spellings))
        compared = set(re.findall(r"\w+", " ".join(self.without_strings(numpy_comparisons()))))
        self.assertGreater(len(listed), 200)
        self.assertEqual(sorted(listed - compared), [])

    def test_every_page_with_cpp_is_compiled(self):
        tests = [*ROOT.glob("unit_tests/*/*.cpp"), *ROOT.glob("unit_tests/*/CMakeLists.txt")]
        text = "".join(path.read_text() for path in tests)
        named = set(re.findall(r"[\w/-]+\.md", re.sub(r"(//|# ).*", "", text)))
        coded = {str(page.relative_to(ROOT)) for page in PAGES if "```cpp" in page.read_text()}
        self.assertEqual(sorted(coded - named), [], "include these in unit_tests/docs/manual.cpp")

    def test_links_lead_somewhere(self):
        broken = [
            f"{page.name}: {path}#{anchor}"
            for page in PAGES
            for path, anchor in re.findall(LINK, page.read_text())
            if not leads_somewhere(page, path, anchor)
        ]
        self.assertEqual(broken, [])

    @staticmethod
    def without_strings(calls):
        return (re.sub(r'"(?:\\.|[^"\\])*"', "", call) for call in calls)


if __name__ == "__main__":
    unittest.main()
