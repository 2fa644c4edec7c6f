"""A Go verdict, compiling included: beside `go test` on the same twelve cases, and beside Python on resilient-fetch."""

import shutil
import subprocess
import tempfile
from pathlib import Path
from statistics import median
from uuid import uuid4

from benchmarks.verdict import EXERCISES, FOLDER, timed
from graders.authoring.exercise import load_exercise
from graders.grader import Grader
from graders.judge.go.installation import go_environment
from graders.toolchain import find_go, runnable_languages

ROUNDS = 9


def changed(source):
    """A comment would not do, since Go would then find the linked test in its cache."""
    return f'{source}\nvar edit = "{uuid4()}"\n\nfunc init() {{ _ = len(edit) }}\n'


def grading(grader, folder, language):
    exercise = load_exercise(folder)
    source = exercise.solution_path(language).read_text()

    def grade():
        verdict = grader.grade(exercise, changed(source) if language == "go" else source, language=language)
        assert verdict.status == "passed"

    return grade


def testing(folder):
    shutil.copy(FOLDER / "peer_test.go", folder)
    (folder / "go.mod").write_text("module solution\n\ngo 1.25\n")

    def test():
        (folder / "solution.go").write_text(changed((FOLDER / "solution.go").read_text()))
        subprocess.run([find_go().command, "test"], cwd=folder, env=go_environment(), check=True, capture_output=True)

    return test


def main():
    with Grader() as grader, tempfile.TemporaryDirectory() as folder:
        measures = {
            "twelve cases, `go test`": testing(Path(folder)),
            "twelve cases, verdict": grading(grader, FOLDER, "go"),
            "resilient-fetch, Python": grading(grader, EXERCISES / "resilient-fetch", "python"),
            "resilient-fetch, Go": grading(grader, EXERCISES / "resilient-fetch", "go"),
        }
        _warming, *rounds = [[timed(measure) for measure in measures.values()] for _ in range(ROUNDS + 1)]
    peer, ours, in_python, in_go = medians = [median(each) for each in zip(*rounds, strict=True)]
    faster, slower = f"{peer / ours:.1f}x faster (target: 2)", f"{in_go / in_python:.2f}x Python (target: at most 3)"
    for name, milliseconds, ratio in zip(measures, medians, ["", faster, "", slower], strict=True):
        print(f"{name:28}{milliseconds:7.0f} ms  {ratio}")


if __name__ == "__main__":
    if "go" in runnable_languages():
        main()
    else:
        print("Go is not installed.")
