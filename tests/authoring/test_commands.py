import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from course_app.authoring.checking import check_course
from course_app.cli import main
from course_app.course.loading import load_course
from course_app.platform.settings import BUNDLED_COURSE
from tests.course.writing import exercise, write


@pytest.fixture
def course_folder(tmp_path):
    return tmp_path / "course"


@pytest.fixture
def broken_course(course_folder):
    noisy = "print('loading')\nfrom graders import check\n@check()\ndef idle(run):\n    pass\n"
    files = {
        "lessons/1-sound.md": "# Sound\n\n[Next](2-unsound.md)\n```python run\nprint(1)\n```",
        "lessons/2-unsound.md": "# Unsound\n[Gone](gone.md)\n```python run\nprint(1)\n```\n```output\n2\n```",
        "exercises/double/mistakes/none.py": "# check: doubles\n# message: None\ndef double(number): pass",
    }
    write(course_folder, files | exercise() | exercise("idle", checks=noisy) | exercise("torn", checks="def ("))


def new(*arguments):
    return CliRunner().invoke(main, ["new", *map(str, arguments)])


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("options", [["--jobs", "1"], ["--jobs", "2"], ["--no-sandbox"]])
def test_check_reports_every_problem_at_once(retrylab, broken_course, options):
    result = retrylab("check", "--json", *options)
    report = json.loads(result.stdout)
    assert result.returncode == 1
    assert (report["lessons"], report["exercises"], report["mistakes"]) == (2, 2, 1)
    assert [(problem["file"], problem["line"]) for problem in report["problems"]] == [
        ("exercises/idle/checks.py", 4),
        ("exercises/idle/starter.py", 1),
        ("exercises/torn/checks.py", 1),
        ("lessons/2-unsound.md", 2),
        ("lessons/2-unsound.md", 3),
    ]
    assert all(problem["message"] and problem["remedy"] for problem in report["problems"])


@pytest.mark.parametrize(
    ("names", "status", "said"),
    [
        (["sound", "exercises/double/checks.py"], 0, "1 lesson, 1 exercise and 1 sample mistake"),
        (["torn"], 1, "exercises/torn/checks.py:1: SyntaxError"),
        (["lessons/2-unsound.md"], 1, "2 problems"),
        (["duble"], 2, "Did you mean `double`?"),
    ],
)
def test_check_can_be_narrowed_while_the_rest_is_broken(retrylab, broken_course, names, status, said):
    result = retrylab("check", *names)
    assert result.returncode == status
    assert said in result.stdout + result.stderr


@pytest.mark.parametrize(
    ("image", "expected"),
    [
        ('<svg xmlns="http://www.w3.org/2000/svg"><text>A &amp; B</text></svg>', []),
        ('<svg xmlns="http://www.w3.org/2000/svg">\n<text>A & B</text></svg>', [(2, "not well-formed")]),
        ('<svg xmlns="http://www.w3.org/2000/svg">\n<g>\n</svg>', [(3, "mismatched tag")]),
        ("<svg><text>A</text></svg>", [(1, "does not take this file for an SVG image")]),
        ('<?xml version="1.0" encoding="no-such"?><svg/>', [(1, "cannot be read")]),
        ("", [(1, "not well-formed")]),
    ],
)
def test_check_finds_an_svg_that_a_browser_would_not_show(course_folder, image, expected):
    write(course_folder, {"lessons/1-drawn.md": "# Drawn\n\n![Two boxes.](boxes.svg)\n", "lessons/boxes.svg": image})
    problems = check_course(course_folder, ["drawn"], on_progress=lambda *_: None).problems
    for problem, (line, words) in zip(problems, expected, strict=True):
        assert (problem.path.name, problem.line, words in problem.message) == ("boxes.svg", line, True)


def test_scaffolds_pass_their_own_pytest_file(course_folder, monkeypatch):
    assert new("course", course_folder).exit_code == 0
    monkeypatch.chdir(course_folder)
    for arguments in (["lesson", "повторы"], ["exercise", "again"], ["exercise", "waits", "--plain"]):
        assert new(*arguments).exit_code == 0
    result = subprocess.run([sys.executable, "-m", "pytest", "-q"], capture_output=True, text=True, timeout=120)
    assert "6 passed" in result.stdout, result.stdout
    assert list(load_course(course_folder).lessons) == ["welcome", "повторы"]


def test_the_bundled_course_can_be_copied(course_folder):
    def sources(folder):
        paths = [*folder.glob("lessons/**/*"), *folder.glob("exercises/**/*")]
        return {path.relative_to(folder): path.read_bytes() for path in paths if path.suffix in (".md", ".py")}

    assert new("course", course_folder, "--bundled").exit_code == 0
    copy, original = load_course(course_folder), load_course(BUNDLED_COURSE)
    assert (copy.title, copy.files, sources(course_folder)) == (original.title, original.files, sources(BUNDLED_COURSE))
    assert (course_folder / "test_course.py").is_file()


@pytest.mark.parametrize(
    "arguments",
    [
        ["course", "."],
        ["lesson", "welcome"],
        ["lesson", "07-Welcome"],
        ["lesson", "../escape"],
        ["exercise", "ask-again"],
        ["exercise", "_hidden"],
        ["exercise", ""],
    ],
)
def test_new_never_overwrites_or_strays(tmp_path, course_folder, monkeypatch, arguments):
    new("course", course_folder)
    monkeypatch.chdir(course_folder)
    before = contents(tmp_path)
    assert new(*arguments).exit_code == 2
    assert contents(tmp_path) == before


def test_new_does_not_write_into_the_bundled_course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = new("lesson", "stray")
    assert result.exit_code == 2
    assert "not a course" in result.output
