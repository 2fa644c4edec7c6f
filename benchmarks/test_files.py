"""A warm verdict on a test file, beside a whole pytest process on the same file. It also takes exercise folders."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.verdict import timed
from graders.authoring.exercise import load_exercise
from graders.grader import Grader
from graders.judge.observer import Observer

FOLDER = Path(__file__).parent / "retry_budget"
ROUNDS = 9
# As lean as pytest gets: no plugins, no cache, no configuration, and cached bytecode.
PYTEST = [
    sys.executable,
    "-m",
    "pytest",
    "-q",
    "-p",
    "no:cacheprovider",
    "-c",
    os.devnull,
    "--rootdir=.",
    "--confcutdir=.",
]
ENVIRONMENT = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONDONTWRITEBYTECODE": ""}


class CpuMeter(Observer):
    def cpu_used(self, seconds):
        self.seconds = seconds


def compare(grader, folder, size=1):
    with tempfile.TemporaryDirectory() as temporary:
        copy = Path(shutil.copytree(folder, Path(temporary, folder.name)))
        for path in copy.glob("test_budget.py"):
            path.write_text(path.read_text().replace("SIZE = 1", f"SIZE = {size}"))
        exercise, source, meter = load_exercise(copy), (copy / "solution.py").read_text(), CpuMeter()
        (copy / f"{exercise.suite.module}.py").write_text(source)

        def grade():
            assert grader.grade(exercise, source, observer=meter).status == "passed"

        def run_pytest():
            subprocess.run(PYTEST, cwd=copy, env=ENVIRONMENT, check=True, capture_output=True)

        def one_round():
            before = sum(os.times()[2:4])
            return timed(run_pytest), 1000 * (sum(os.times()[2:4]) - before), timed(grade), 1000 * meter.seconds

        peer, peer_cpu, warm, warm_cpu = map(median, zip(*(one_round() for _ in range(ROUNDS)), strict=True))
    print(
        f"{folder.name:18}{len(exercise.checks):4} tests: {warm:5.0f} ms against pytest's {peer:5.0f} ms, "
        f"{peer / warm:.1f}x faster (target: 2). CPU: {warm_cpu:.0f} ms against {peer_cpu:.0f} ms"
    )


if __name__ == "__main__":
    with Grader() as warm_grader:
        for name in sys.argv[1:]:
            compare(warm_grader, Path(name))
        for scale in () if sys.argv[1:] else (1, 11):
            compare(warm_grader, FOLDER, scale)
