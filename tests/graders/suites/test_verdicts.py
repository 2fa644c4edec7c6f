"""What a learner and an author are told, and what one submission leaves for the next."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from graders.authoring.exercise import load_exercise
from graders.model.errors import AuthorError
from graders.model.stored import decode_verdict, encode_verdict
from graders.report import checks, defects
from graders.report.presentation import present

TESTS = """
    import unittest, pytest, solution
    from solution import add

    @pytest.mark.weight(3)
    @pytest.mark.parametrize("n", [1, 2])
    def test_adds(n):
        "Adds a number."
        assert add(n, 2) == n + 2

    class Sums(unittest.TestCase):
        def test_each(self):
            for n in (2, 0):
                with self.subTest(n=n):
                    self.assertEqual(add(n, n), 2 * n)

        def test_name(self): self.assertTrue(solution.NAME)

        @unittest.skip("extra credit")
        def test_skipped(self): self.fail()

    @pytest.mark.xfail
    def test_known_to_fail(): assert False
"""
RIGHT = "NAME = 'sums'\ndef add(a, b): return a + b"
WRONG = "def add(a, b):\n    print('adding')\n    return a * b + 0 // a"


@pytest.fixture
def exercise(write_suite):
    return load_exercise(write_suite(TESTS, RIGHT))


def test_each_test_is_a_check_with_its_values_and_the_learners_line(grader, exercise):
    verdict = grader.grade(exercise, WRONG)
    assert [(check.name, checks.title(check), check.weight, check.passed) for check in verdict.checks] == [
        ("test_adds[1]", "Adds a number (1)", 3, False),
        ("test_adds[2]", "Adds a number (2)", 3, True),
        ("test_each", "Each", 1, False),
        ("test_name", "Name", 1, False),
    ]
    adds, _, each, name = map(checks.message, verdict.checks)
    assert "assert 2 == (1 + 2)" in adds and "where 2 = add(1, 2)" in adds and "assert add(n, 2) == n + 2" in adds
    assert "raised ZeroDivisionError on line 3" in each and "subtest n=0" in each and verdict.checks[2].line == 3
    assert "no function or class named NAME" in name
    story = [line["text"] for line in present(verdict)["history"][0]["story"]]
    assert "add(1, 2)" in story[0] and "Printed: adding" in story
    assert decode_verdict(encode_verdict(verdict)) == verdict == grader.grade(exercise, WRONG)


def test_a_long_value_leaves_room_for_the_difference_in_any_script(failures):
    tests = "from solution import words\ndef test_it(): assert words() == ['да'] * 5000"
    message = failures(tests, "def words(): return ['да'] * 4999 + ['нет']")["test_it"]
    assert "At index 4999 diff: 'нет' != 'да'" in message and "\\u" not in message


def test_a_trial_runs_one_test(grader, exercise):
    verdict = grader.trial(exercise, WRONG, check="test_adds[2]")
    assert (verdict.status, [check.name for check in verdict.checks]) == ("passed", ["test_adds[2]"])


@pytest.mark.parametrize(
    ("code", "message"),
    [("def add(:", "Syntax error on line 1"), ("def plus(): ...", "named add, which the checks call. It defines plus")],
)
def test_a_file_that_does_not_load_fails_as_a_whole(grader, exercise, code, message):
    first, *others = grader.grade(exercise, code).checks
    assert first.name == "source" and message in checks.message(first)
    assert [check.skipped for check in others] == [True] * 4


def test_nothing_that_a_test_changes_outlives_its_submission(grader, write_suite):
    tests = """
        import json, os, pathlib, sys, solution
        def test_first_time():
            assert not hasattr(json, "seen") and "SEEN" not in os.environ and not pathlib.Path("seen").exists()
            json.seen = os.environ["SEEN"] = "yes"
            pathlib.Path("seen").touch()
    """
    exercise = load_exercise(write_suite(tests))
    assert [grader.grade(exercise, "").status for _ in range(2)] == ["passed", "passed"]
    assert not {"solution", "test_it"} & sys.modules.keys() and not (exercise.folder / "seen").exists()


def test_threads_of_one_process_load_exercises_at_once(write_suite):
    folders = [write_suite(f"import solution\ndef test_{n}(): assert solution.N", "N = 1") for n in range(3)]
    with ThreadPoolExecutor(3) as pool:
        assert [each.checks[0].name for each in pool.map(load_exercise, folders)] == ["test_0", "test_1", "test_2"]


def test_the_version_covers_the_tests_their_data_and_the_modules_name(write_suite):
    tests = "def test_it(): assert 1"
    changes = [{}, {"test_it.py": tests + "0"}, {"data.txt": "a"}, {"task.md": "---\nmodule: other\n---\n"}]
    versions = [load_exercise(write_suite(tests, files=files)).version for files in changes]
    assert len(set(versions)) == 4
    assert load_exercise(write_suite(tests, "# Reworded.", {"task.md": "# Title"})).version == versions[0]


@pytest.mark.parametrize(
    ("tests", "message"),
    [
        ("\nfrom leap import f", "test_it.py:2: There is no module leap. If that is the learner's code, put `module:"),
        ("def test_it(:", "test_it.py:1: SyntaxError"),
        ("def helper(): ...", "There is no test that counts"),
        ("import pytest\n@pytest.mark.weight('x')\ndef test_it(): ...", "test_it.py:2: The marker weight takes"),
        ("import pytest\n@pytest.mark.parametrize('a', [1])\ndef test_it(): ...", "uses no argument 'a'"),
        ("import unittest\nclass T(unittest.TestCase):\n    async def test_it(self): ...", "runs none of its"),
    ],
)
def test_a_broken_file_is_the_authors_error(write_suite, tests, message):
    with pytest.raises(AuthorError) as caught:
        load_exercise(write_suite(tests))
    assert message in defects.explain_with_place(caught.value.defect)


@pytest.mark.parametrize(
    ("test", "message"),
    [
        ("def test_it(mocker): ...", "uses the fixture mocker"),
        ("def test_it(): import os; os._exit(0)", "ended here"),
        ("def test_it(): import threading; threading.Event().wait()", "waits for something real"),
    ],
)
def test_a_test_that_cannot_run_costs_the_learner_nothing(grader, write_suite, test, message):
    verdict = grader.grade(load_exercise(write_suite(test)), "")
    assert verdict.status == "error" and message in defects.explain_with_place(verdict.defect)
