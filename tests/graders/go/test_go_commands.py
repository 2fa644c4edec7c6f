"""`grade`, `check` and `doctor` with Go, and on a machine without it."""

import json
import os
import subprocess
import sys
import zipfile

import pytest

CHECKS = """from graders import check, rules
@check()
def answers(run):
    rules.returns(run, 42)
"""
RIGHT, WRONG = (f"package solution\n\nfunc Solve(url string) int {{ return {number} }}\n" for number in (42, 0))
FILES = {
    "lessons/01-start.md": "# Start\n\n[Exercise: Answer](../exercises/answer/task.md)\n",
    "exercises/answer/task.md": "# Answer\n\nReturn 42.\n",
    "exercises/answer/checks.py": CHECKS,
    "exercises/answer/starter.py": "def solve(url): ...",
    "exercises/answer/solution.py": "def solve(url): return 42",
    "exercises/answer/starter.go": WRONG,
    "exercises/answer/solution.go": RIGHT,
    "exercises/answer/mistakes/zero.go": f"// check: answers\n// message: returned 1\n\n{WRONG}",
}


@pytest.fixture
def retrylab(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)

    def run(*arguments, **settings):
        command = [sys.executable, "-m", "course_app", *arguments]
        return subprocess.run(command, cwd=tmp_path, env=os.environ | settings, capture_output=True, text=True)

    return run


def test_grade_goes_by_the_extension_in_a_zip_too(retrylab, tmp_path):
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as work:
        work.writestr("ann/main.go", f"\ufeff{RIGHT}".replace("\n", "\r\n"))
        work.writestr("ann/main_test.go", "package solution")
        work.writestr("ann/go.mod", "module ann")
        work.writestr("bo.py", FILES["exercises/answer/solution.py"])
        work.writestr("cy.GO.txt", WRONG)
    lines = map(json.loads, retrylab("grade", "answer", "class.zip", "--json").stdout.splitlines())
    statuses = {line["file"].removeprefix("class.zip/"): line["status"] for line in lines}
    assert statuses == {"ann/main.go": "passed", "bo.py": "passed", "cy.GO.txt": "failed"}


def test_check_proves_the_go_samples(retrylab):
    report = json.loads(retrylab("check", "--json").stdout)
    [problem] = report["problems"]
    assert (report["mistakes"], problem["file"], problem["line"]) == (1, "exercises/answer/mistakes/zero.go", 2)


def test_without_go_each_command_says_what_to_install(retrylab, tmp_path):
    graded = retrylab("grade", "answer", "exercises/answer/solution.go", PATH="")
    checked, examined = retrylab("check", PATH=""), retrylab("doctor", PATH="")
    assert [each.returncode for each in (graded, checked, examined)] == [2, 0, 0]
    assert all("Go 1.25 or newer" in text for text in (graded.stdout, checked.stderr, examined.stdout))


def test_an_old_go_is_named(retrylab, tmp_path):
    (tmp_path / "go").write_text("#!/bin/sh\nprintf 'go1.19.8\\n/root\\n/tools\\n'")
    (tmp_path / "go").chmod(0o755)
    graded = retrylab("grade", "answer", "exercises/answer/solution.go", PATH=f"{tmp_path}:{os.environ['PATH']}")
    assert "this machine has go1.19.8" in graded.stdout


def test_a_language_that_the_exercise_lacks_is_not_graded(retrylab, tmp_path):
    (tmp_path / "exercises/answer/starter.go").unlink()
    graded = retrylab("grade", "answer", "exercises/answer/solution.go")
    assert graded.returncode == 2 and "not offered in Go" in graded.stdout


def test_the_go_sources_are_formatted(repository):
    folders = [repository / name for name in ("graders", "exercises", "benchmarks")]
    assert subprocess.run(["gofmt", "-l", *folders], capture_output=True, text=True, check=True).stdout == ""
