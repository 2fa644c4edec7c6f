import calendar
from textwrap import dedent, indent

import pytest

from course_app.authoring.checking import prove
from course_app.authoring.lesson_proof import shows
from course_app.authoring.lint import lint_checks
from graders.authoring import authored
from tests.course.writing import course_of, exercise

WRONG = "def double(number):\n    return 5\n"


def checks(body, preamble=""):
    """The body begins on line 5, if the preamble has one line."""
    return f"from graders import call, check, rules\n{preamble}\n@check(calls=call(3))\ndef doubles(run):\n" + indent(
        dedent(body), "    "
    )


def mistake(header, source=WRONG):
    return {"exercises/double/mistakes/five.py": f"{header}\n{source}"}


@pytest.fixture
def found(grader, tmp_path):
    def found(files):
        course = course_of(tmp_path, files)
        [content] = [*course.lessons.values(), *course.exercises.values()]
        problems = [*course.problems, *prove(grader, content)]
        assert all(problem.remedy for problem in problems)
        return [f"{problem.path.name}:{problem.line}: {problem.message}" for problem in problems]

    return found


def test_a_sound_exercise_has_no_problems(found):
    accepted = {"exercises/double/accepted/adds.py": "def double(number):\n    return number + number\n"}
    assert found(exercise() | accepted | mistake("# check: doubles\n# message: returned 5")) == []


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (exercise(starter="def double(number):\n    return 6\n"), "starter.py:1: The starter passes"),
        (exercise(starter="def double(n): ...\ndef helper(): ...\n"), "solution.py:1: The solution has no `helper`"),
        (exercise(solution=WRONG), "solution.py:1: The solution fails doubles: You returned 5."),
        (exercise(solution="def double(number):\n    return numbr\n"), "solution.py:2: The solution fails"),
        ({"exercises/double/accepted/five.py": WRONG}, "five.py:1: This accepted answer fails doubles"),
        (mistake(""), "five.py:1: This mistake does not say what must catch it. It fails:\ndoubles: You returned 5."),
        (mistake("# check: triples\n# message: 5"), "five.py:1: There is no check triples"),
        (mistake("# check: doubles\n# message: returned 7"), "five.py:2: The message of doubles lacks"),
        (mistake("# check: doubles\n# message: 6", "double = lambda n: 6"), "five.py:1: This mistake is not caught"),
        (exercise(checks=checks("assert run.result == 6")), "checks.py:5: This assertion has no message"),
        (exercise(checks=checks("assert run.result > 5, 'Small.'")), "checks.py:5: TypeError"),
    ],
)
def test_a_fault_of_an_exercise_is_found(found, files, expected):
    [problem] = found(exercise() | files)
    assert problem.startswith(expected)


def test_a_check_that_hangs_is_reported_at_its_line(found, monkeypatch):
    monkeypatch.setattr(authored, "HANG_SECONDS", 2)  # Loading the file must fit in it, garbage collection and all.
    [problem] = found(exercise(checks=checks("while True: assert run, 'Never.'")))
    assert problem.startswith("checks.py:5: It hangs")


def test_a_check_that_differs_between_runs_is_caught_however_it_does_it(found, monkeypatch):
    monkeypatch.setattr(calendar, "runs", 0, raising=False)
    body = "calendar.runs += 1\nassert run.result == 6, f'Run {calendar.runs}.'"
    [problem] = found(exercise(checks=checks(body, "import calendar")))
    assert problem.startswith("checks.py:3: The check doubles is not deterministic")


@pytest.mark.parametrize(
    ("preamble", "body", "expected"),
    [
        ("", "run.result == 6", "has no assertion"),
        ("", "print(run.result)", "has no assertion"),
        ("def look(run): look(run)", "look(run)", "has no assertion"),
        ("def look(run): assert run.result, 'No.'", "look(run)", None),
        ("def look(run): rules.returns(run, 6)", "look(run)", None),
        ("", "rules.returns(run, 6)", None),
        ("", "assert run.result, ''", "no message"),
        ("import random", "assert random.random() < 2, 'No.'", "not deterministic"),
        ("from datetime import datetime as d", "assert d.now(), 'No.'", "not deterministic"),
        ("import random", "assert random.Random(1).random() < 2, 'No.'", None),
    ],
)
def test_what_shows_in_the_text_of_the_checks(tmp_path, preamble, body, expected):
    spec = course_of(tmp_path, exercise(checks=checks(body, preamble))).exercises["double"].spec
    assert [expected in problem.message for problem in lint_checks(spec)] == ([True] if expected else [])


@pytest.mark.parametrize(
    ("options", "code", "output", "expected"),
    [
        ("", "print(2)", "1", "a.md:2: The output shown is not what the snippet prints, which is:\n2"),
        ("", "pass\n1 / 0", "", "a.md:4: This snippet ends in an exception"),
        ("", "import threading\nthreading.Event().wait()", "", "a.md:4: This snippet waits for ever"),
        ("raises", "print(1)", "1", "a.md:2: This snippet runs to its end"),
        ("raises", "raise ValueError('b')", "ValueError: a", "a.md:2: The output shown is not"),
        ("hangs", "while True: print('x' * 999)", "", "This snippet cannot run"),
        ("scenario=faulty", "import requests\nrequests.get('https://api.example.test')", "", "a.py:2: ZeroDivision"),
    ],
)
def test_a_fault_of_a_snippet_is_found(found, options, code, output, expected):
    lesson = f"# A\n```python run {options}\n{code}\n```\n```output\n{output}\n```"
    [problem] = found({"lessons/a.md": lesson, "lessons/a.py": "def faulty(request):\n    1 / 0\n"})
    assert expected in problem


@pytest.mark.parametrize("answer", ["```output\n> 3\n> ```", "- [x] `3`\n> - [ ] `2`\n>   - No."])
def test_an_untrue_prediction_is_found(found, answer):
    [problem] = found({"lessons/a.md": f"# A\n> [!QUIZ] sum\n> ```python run\n> print(1 + 1)\n> ```\n> {answer}"})
    assert problem.startswith("a.md:3: The answer to this quick check is not")


@pytest.mark.parametrize(
    ("shown", "printed", "true"),
    [
        ("a\nb\n", "a  \nb", True),
        ("a", "a\nb", False),
        ("a b", "a  b", False),
        ("a...", "abc", False),
        ("a[...]d", "ab\ncd", True),
        ("ab[...]bc", "abc", False),
        ("[...]b[...]a[...]", "ab", False),
    ],
)
def test_only_an_elision_lets_output_differ(shown, printed, true):
    assert shows(shown, printed) is true
