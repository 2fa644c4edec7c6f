import json
from pathlib import Path

import pytest

from course_app.authoring.mutants.making import make_mutants
from tests.course.writing import exercise, write

CAPPED = "def double(number):\n    return min(2 * number, 100)\n"


@pytest.fixture
def course_folder(tmp_path):
    return write(tmp_path / "course", {"lessons/1-only.md": "# Only\n"})


def mutants_of(text):
    return make_mutants(Path("solution.py"), text)


def in_function(body):
    return "def f(x):\n" + "".join(f"    {line}\n" for line in body.split("\n"))


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("return ('é', x  <  5)  # a < b", "return ('é', x  <=  5)  # a < b"),
        ("return x < 500", "return x < 400"),
        ("return 2 <= x < 9", "return 1 <= x < 9"),
        ("return x == 503", "return x // 100 == 5"),
        ("return 1234567890123456", "return 1234567890123457"),
        ("return (a or b) and (c)", "return (c)"),
        ("return (a  # and\n  and b)", "return (a  # and\n  or b)"),
        ("return x is None", "return not x"),
        ("return x in {429, 503}", "return x in {503}"),
        ("return x in (429, 503)", "return x in (429,)"),
        ("return x in (429, 503)", "return x in (429, 503, 501)"),
        ("return get(x, timeout=5)", "return get(x)"),
        ("return get(timeout=5,)", "return get()"),
        ("return get(x, timeout=(3, 10))", "return get(x, timeout=(3, 10000))"),
        ("return min(x, 30)", "return max(x, 30)"),
        ("return random.uniform(0, x + 1) * 2", "return (x + 1) * 2"),
        ("return time.monotonic() - time.monotonic()", "return time.time() - time.time()"),
        ('return f"lock:{x}"', 'return f"lock:"'),
        ("db.commit()\nreturn x", "pass\nreturn x"),
        ("with lock:\n    a()", "if True:\n    a()"),
        ("with lock:\n    a()\n    b()", "with lock:\n    a()\nb()"),
        ("try:\n    a()\nfinally:\n    b()", "if True:\n    a()\nif True:\n    b()"),
        ("while x:\n    break", "while x:\n    continue"),
        ("key = new()\nwhile x:\n    send(key)", "while x:\n    key = new()\n    send(key)"),
        ("while x:\n    rewind()\n    send()", "rewind()\nwhile x:\n    send()"),
        ("run('DELETE FROM t WHERE a = ? AND b = ?')", "run('DELETE FROM t WHERE a = ? AND (b = ? OR TRUE)')"),
        ("run('select a from t order by a desc limit 1')", "run('select a from t limit 1')"),
        ("run('BEGIN IMMEDIATE')", "run('BEGIN')"),
    ],
)
def test_a_slip_is_made_and_the_rest_stays_as_written(right, wrong):
    assert in_function(wrong) in [mutant.text for mutant in mutants_of(in_function(right))]


def test_words_for_people_are_left_alone():
    text = '''
def f(x: Literal[1] | None) -> tuple[int, int]:
    """SELECT a FROM t WHERE a < 1"""
    print(x + 1, flush=True)
    if x > 1:
        logger.info("More than %d", 1)
    return f"Tried {x + 1} times"
'''
    assert mutants_of(text) == []


def test_survivors_are_shown_as_diffs_and_are_not_problems(retrylab, course_folder):

    accepted = {"exercises/double/accepted/adds.py": "def double(number):\n    return abs(number) + number\n"}
    write(course_folder, exercise(solution=CAPPED) | accepted)
    alone, together = (retrylab("check", "--mutants", "--json", "--jobs", jobs) for jobs in "12")
    report = json.loads(alone.stdout)
    assert (alone.returncode, alone.stdout) == (0, together.stdout)
    assert report["mutants"]["made"] - report["mutants"]["caught"] == len(report["survivors"])
    diff = "-    return min(2 * number, 100)\n+    return 2 * number"
    assert {"file": "exercises/double/solution.py", "line": 2, "diff": diff} in report["survivors"]
    assert not any("max(" in survivor["diff"] for survivor in report["survivors"])
    assert report["survivors"][-1]["file"] == "exercises/double/accepted/adds.py"


def test_a_mutant_that_loops_for_ever_is_caught(retrylab, course_folder):
    solution = "def double(number):\n    while True:\n        break\n    return number + number\n"
    write(course_folder, exercise(solution=solution))
    report = json.loads(retrylab("check", "--mutants", "--json").stdout)
    assert report["mutants"]["caught"] == report["mutants"]["made"] > 0


def test_a_check_that_crashes_on_mutants_is_one_problem(retrylab, course_folder):
    checks = """
        from graders import call, check

        @check(calls=[call(3)])
        def doubles(run):
            assert {6: True, None: False}[run.result], "Return twice the number."
    """
    write(course_folder, exercise(checks=checks))
    result = retrylab("check", "--mutants", "--json")
    [problem] = json.loads(result.stdout)["problems"]
    assert (result.returncode, problem["file"], problem["line"]) == (1, "exercises/double/checks.py", 5)
    assert "solution.py:2" in problem["message"] and "-    return 2 * number" in problem["message"]


def test_an_answer_that_fails_has_no_mutants(retrylab, course_folder):
    write(course_folder, exercise(solution="def double(number):\n    return 3 * number\n"))
    result = retrylab("check", "--mutants", "--json")
    assert (result.returncode, json.loads(result.stdout)["mutants"]) == (1, {"made": 0, "caught": 0})
