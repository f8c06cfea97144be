"""Tests compare.py's commands on results that are made up, so nothing here is timed."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

from harness import sweep
from harness.results import Results


def made_up(machine: float = 1, noise: float = 0.01, **slowed: float) -> Results:
    """A run on a machine that takes `machine` times as long, with some of knd's cases slowed."""
    times = {
        "knd": {"copy": 100, "add": 200, "transpose": 100, "sort": 900, "add_1k": 2},
        "numpy": {"add": 800, "transpose": 1600, "sort": 450, "add_1k": 4},
        "jax": {"add": 200, "transpose": 3200},
    }
    moved = {"copy": 2**27, "add": 2**27, "transpose": 2**27, "sort": 0, "add_1k": 12000}
    results = Results("cpu", threads=2, tiny=False, shift=0)
    for library, cases in times.items():
        factors = slowed if library == "knd" else {}
        results.entries[library] = {
            case: {"us": us * machine * factors.get(case, 1), "noise": noise, "bytes": moved[case]}
            for case, us in cases.items()
        }
    return results


class Commands(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def compare(self, *arguments: str | Results) -> subprocess.CompletedProcess[str]:
        command = [sys.executable, "-B", str(Path(__file__).with_name("compare.py"))]
        for i, argument in enumerate(arguments):
            if isinstance(argument, Results):
                argument.save(self.folder / f"{i}.json")
            command.append(argument if isinstance(argument, str) else f"{i}.json")
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True)

    def expect_verdict(self, current: Results, complaint: str) -> None:
        outcome = self.compare("regress", made_up(), current)
        self.assertEqual((outcome.stderr.strip(), outcome.returncode), (complaint, bool(complaint)))

    def test_a_slower_machine_is_no_regression(self) -> None:
        self.expect_verdict(made_up(machine=3), "")

    def test_a_faster_machine_hides_no_regression(self) -> None:
        self.expect_verdict(made_up(machine=0.5, add=1.2), "add is 20% slower")

    def test_a_peer_judges_what_memory_does_not_bound(self) -> None:
        self.expect_verdict(made_up(copy=0.5, add=0.5, transpose=0.5), "")
        self.expect_verdict(made_up(add_1k=1.5), "add_1k is 50% slower")

    def test_the_allowance_follows_the_noise(self) -> None:
        self.expect_verdict(made_up(add=1.08), "")
        self.expect_verdict(made_up(add=1.10), "add is 10% slower")
        self.expect_verdict(made_up(noise=0.1, add=1.3), "")
        self.expect_verdict(made_up(noise=0.1, add=1.4), "add is 40% slower")

    def test_rounds_that_disagree_count_as_noise(self) -> None:
        self.expect_verdict(Results.best_of([made_up(add=1.6), made_up(add=1.3)]), "")
        steady = Results.best_of([made_up(add=1.3), made_up(add=2), made_up(add=1.3)])
        self.expect_verdict(steady, "add is 30% slower")

    def test_a_case_that_broke_fails(self) -> None:
        broken = made_up()
        broken.entries["knd"]["sort"] = {"error": "no memory"}
        self.expect_verdict(broken, "knd sort: no memory")

    def test_runs_of_different_work_are_refused(self) -> None:
        shifted = made_up()
        shifted.shift = 1
        self.expect_verdict(shifted, "compare.py: the runs differ in shift: 0 and 1")

    def test_another_file_is_refused(self) -> None:
        (self.folder / "other.json").write_text("[]")
        self.assertIn("other.json does not hold", self.compare("show", "other.json").stderr)

    def test_the_summary_gives_geometric_means(self) -> None:
        shown = " ".join(self.compare("show", made_up()).stdout.split())
        self.assertIn("faster eager peer | 4 | 2.83x | sort 0.50x", shown)  # of 4, 16, 1/2 and 2
        self.assertIn("JIT included | 4 | 2.00x", shown)
        self.assertIn("over the same | 1 | 2.00x", shown)
        self.assertIn("bandwidth | 2 | 71% | add 50%", shown)
        self.assertIn("slower than the faster eager peer: sort 0.50x.", shown)

    def test_the_chart_has_each_workload_and_its_figure(self) -> None:
        self.compare("--chart", "chart.svg", "show", made_up())
        words = [
            text.strip()
            for text in ElementTree.parse(self.folder / "chart.svg").getroot().itertext()
        ]
        self.assertLessEqual({"transpose", "16.0", "sort", "0.5", "2.00× with JAX too"}, set(words))

    def test_a_sweep_depends_on_its_seed_alone(self) -> None:
        problems = sweep.draw(300, 0, 1e8)
        self.assertEqual(problems[:50], sweep.draw(50, 0, 1e8))
        self.assertNotEqual(problems, sweep.draw(300, 1, 1e8))
        self.assertEqual({len(p.operands[0].stored) for p in problems}, {1, 2, 3, 4, 5, 6})


if __name__ == "__main__":
    unittest.main()
