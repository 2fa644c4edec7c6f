import itertools
import re
from textwrap import dedent

import pytest

from graders.authoring.exercise import load_exercise
from graders.toolchain import runnable_languages

PACKAGES = """bufio context crypto/tls crypto/x509 encoding/json errors fmt io log math/rand/v2 net net/http os runtime
    strings sync sync/atomic syscall time unsafe""".split()  # noqa: SIM905


@pytest.fixture(scope="session", autouse=True)
def _needs_go():
    if "go" not in runnable_languages():
        pytest.skip("Go is not installed")


@pytest.fixture(scope="session")
def go_file():
    """Puts the package clause and the imports that the code needs on its first line, so that its lines stay."""

    def complete(code, package="solution"):
        used = [path for path in PACKAGES if re.search(rf"\b{path.removesuffix('/v2').split('/')[-1]}\.[A-Z]", code)]
        imports = "".join(f'import "{path}"; ' for path in used)
        return f"package {package}; {imports}{dedent(code).lstrip()}"

    return complete


@pytest.fixture
def make_go_exercise(tmp_path):
    numbers = itertools.count()

    def make(checks, starter="def solve(url): ...", go_starter="func Solve() {}"):
        folder = tmp_path / f"exercise-{next(numbers)}"
        folder.mkdir()
        (folder / "starter.py").write_text(starter)
        (folder / "starter.go").write_text(f"package solution\n\n{go_starter}\n")
        (folder / "checks.py").write_text(f"from graders import *\n{dedent(checks)}")
        return load_exercise(folder)

    return make


@pytest.fixture
def grade_go(grader, make_go_exercise, go_file):
    """Grades code, whose entry point is `Solve` unless the starters say otherwise, against the text of a checks.py."""
    return lambda checks, code, *starters: grader.grade(
        make_go_exercise(checks, *starters), go_file(code), language="go"
    )


@pytest.fixture
def go_script(grader, tmp_path, go_file):
    def run(code, server="reply(json={'ok': True})"):
        path = tmp_path / "scenarios.py"
        path.write_text(f"from graders import *\nserver = {server}")
        return grader.snippet(go_file(code, "main"), scenarios=path, scenario="server", language="go")

    return run


@pytest.fixture
def go_printed(go_script):
    """The lines that a program prints. It must run to its end."""

    def run(code, **options):
        verdict = go_script(code, **options)
        assert verdict.status == "passed", verdict
        return "".join(each.text for each in verdict.history[0].prints).splitlines()

    return run
