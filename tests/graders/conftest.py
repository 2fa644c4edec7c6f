import itertools
from textwrap import dedent

import pytest

from graders.authoring.exercise import load_exercise


@pytest.fixture
def make_exercise(tmp_path):
    numbers = itertools.count()

    def make(checks, starter="def solve(url): ..."):
        folder = tmp_path / f"exercise-{next(numbers)}"
        folder.mkdir()
        (folder / "starter.py").write_text(starter)
        (folder / "checks.py").write_text(f"from graders import *\n{dedent(checks)}")
        return load_exercise(folder)

    return make


@pytest.fixture
def grade(grader, make_exercise):
    """Grades code, whose entry point is `solve`, against the text of a checks.py."""
    return lambda checks, code: grader.grade(make_exercise(checks), dedent(code))


@pytest.fixture
def script(grader, tmp_path):
    """Runs a script against a scenario, which is given as source text."""

    def run(code, server="reply(json={'ok': True})"):
        path = tmp_path / "scenarios.py"
        path.write_text(f"from graders import *\nserver = {server}")
        return grader.snippet(dedent(code), scenarios=path, scenario="server")

    return run


@pytest.fixture
def printed(script):
    """The lines that a script prints. It must run to its end."""

    def run(code, **options):
        verdict = script(code, **options)
        assert verdict.status == "passed", verdict.checks[0]
        return "".join(each.text for each in verdict.history[0].prints).splitlines()

    return run
