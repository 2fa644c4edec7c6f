import itertools
from textwrap import dedent

import pytest

from graders.authoring.exercise import load_exercise
from graders.report import checks


@pytest.fixture
def write_suite(tmp_path):
    """Writes an exercise that a test file grades. Further files are given by path."""
    numbers = itertools.count()

    def write(tests, solution="", files=()):
        folder = tmp_path / "exercises" / f"suite-{next(numbers)}"
        for name, text in {"starter.py": "", "solution.py": solution, "test_it.py": tests, **dict(files)}.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(dedent(text))
        return folder

    return write


@pytest.fixture
def failures(grader, write_suite):
    """Grades code with a test file, and gives the message of each test that did not pass."""

    def grade(tests, code, files=(), solution=None):
        exercise = load_exercise(write_suite(tests, code if solution is None else solution, files))
        verdict = grader.grade(exercise, dedent(code))
        assert verdict.defect is None
        return {check.name: checks.message(check) for check in verdict.checks if not check.passed}

    return grade
