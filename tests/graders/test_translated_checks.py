"""An author's messages are stored as templates and values, and worded for whoever reads them."""

import os
import subprocess
import sys
from textwrap import dedent

import msgspec
import pytest

from graders.authoring.authored import execute
from graders.authoring.exercise import load_exercise
from graders.authoring.messages import messages_in
from graders.authoring.messages.recording import recording_messages
from graders.model.size import MAX_VERDICT_BYTES
from graders.model.stored import decode_verdict, encode_verdict
from graders.report.presentation import present
from graders.words.locales import reading_in
from graders.words.templates import Plural
from tests.report.pseudo import pseudo, write_pseudo_catalogue

CHECKS = '''
from graders import *
from helper import blame

TABLES = "CREATE TABLE notes (text TEXT DEFAULT 'No note. None at all.');"
MORE = by_language(python=" Read the task.", go="")

def till(request):
    request.effect("charged")
    return reply(503, body="Please try again later.")

@check(server=till, marks={"deadline": 1})
def joins_sentences(run):
    """Keeps {braces}."""
    fact = f"It took {rules.number(1234.5)} s and {rules.count(5, 'step')}."
    fact += MORE
    assert False, fact + f" You gave {run.result}, {12345} and {run.result!r:.4}, not {{}}."

@check(server=reply(200))
def takes_advice(run):
    rules.returns(run, 1, "return one")

@check(server=reply(200))
def quotes_the_learner(run):
    rules.fail(run.result)

@check(server=reply(200), hidden=True)
def hides_values(run):
    blame(run)

@check(server=reply(200), hidden=True)
def shows_literals(run):
    assert False, "Try again."
'''
HELPER = 'def blame(run):\n    assert False, f"The secret was {7 * 11}."\n'
ANSWER = "import requests\ndef solve(url):\n    requests.get(url, timeout=1)\n    return 'Read the task.'\n"


def translated(folder, files):
    for name, text in files.items():
        (folder / name).write_text(dedent(text))
    write_pseudo_catalogue(folder, [each.template for path in folder.glob("*.py") for each in messages_in(path)])
    return load_exercise(folder)


def shown(verdict, exercise, locale="ru"):
    with reading_in(locale):
        return present(decode_verdict(encode_verdict(verdict)), exercise.catalogues)


def messages(verdict, exercise, locale="ru"):
    return [check["message"] for check in shown(verdict, exercise, locale)["checks"]]


@pytest.fixture(scope="module")
def exercise(tmp_path_factory):
    files = {"checks.py": CHECKS, "helper.py": HELPER, "starter.py": "def solve(url): ..."}
    return translated(tmp_path_factory.mktemp("translated"), files)


@pytest.fixture(scope="module")
def verdict(grader, exercise):
    with reading_in("de"):  # The locale in which it was graded leaves no trace.
        return grader.grade(exercise, ANSWER)


def test_a_files_messages_are_listed_without_its_data(exercise):
    assert messages_in(exercise.checks_path) == [
        ("Read the task.", 6),
        ("charged", 9),
        ("deadline", 12),
        ("Keeps {{braces}}", 13),
        (Plural("count", "{count} step", "{count} steps"), 15),
        ("It took {value} s and {steps}.", 15),
        ("You gave {result}, {value} and {result_2}, not {{}}.", 17),
        ("Takes advice", 20),
        ("return one", 21),
        ("Quotes the learner", 24),
        ("Hides values", 28),
        ("Shows literals", 32),
        ("Try again.", 33),
    ]


@pytest.mark.parametrize("locale", ["en", "en-GB"])
def test_without_a_translation_a_message_reads_as_it_was_written(verdict, exercise, locale):
    expected = "It took 1,234.5 s and 5 steps. Read the task. You gave Read the task., 12345 and 'Rea, not {}."
    assert messages(verdict, exercise, locale)[0] == expected


def test_each_part_of_a_message_is_translated_and_the_learners_text_is_not(verdict, exercise):
    joined, advised, quoted, helped, _ = messages(verdict, exercise)
    took = pseudo("It took {time} s and {steps}. Read the task. You gave {got}, 12345 and {cut}, not {{}}.")
    assert joined == took.format(time="1\xa0234,5", steps=pseudo("5 steps*"), got="Read the task.", cut="'Rea")
    assert advised.endswith(pseudo("return one"))
    assert quoted == "Read the task."
    assert helped == pseudo("The secret was 77.")


def test_titles_effects_and_marks_are_translated(verdict, exercise):
    presented = shown(verdict, exercise)
    assert presented["checks"][0]["title"] == "{} {{{}}}".format(*pseudo("Keeps braces").split())
    assert presented["history"][0]["attempts"][0]["effect"] == pseudo("charged")
    assert presented["history"][0]["marks"][0]["label"] == pseudo("deadline")
    with reading_in("ru"):
        assert exercise.title_of(exercise.checks[1]) == pseudo("Takes advice")


def test_a_hidden_check_shows_a_literal_and_no_value(verdict, exercise):
    assert messages(verdict.for_learner(), exercise)[-1] == pseudo("Try again.")
    assert "77" not in msgspec.json.encode(verdict.for_learner().checks).decode()


def test_a_translation_changes_no_version_and_a_damaged_one_is_left_out(make_exercise, grader):
    before = make_exercise("@check(calls=call())\ndef fails(run):\n    assert False, 'Try again.'")
    (before.folder / "ru.po").write_bytes(b'msgid "\xff')
    after = load_exercise(before.folder)
    assert after.version == before.version
    assert messages(grader.grade(after, "def solve(): ..."), after) == ["Try again."]


def test_the_terminal_takes_the_exercises_translations(exercise, tmp_path):
    (answer := tmp_path / "answer.py").write_text(ANSWER)
    command = [sys.executable, "-m", "course_app", "grade", exercise.folder, answer, "--junit", tmp_path / "out.xml"]
    printed = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"LANGUAGE": "ru_RU"}).stdout
    assert pseudo("Takes advice") in printed
    assert pseudo("return one") in (tmp_path / "out.xml").read_text()


def test_huge_and_deep_messages_stay_within_the_limit(grader, tmp_path):
    checks = """
        from graders import *
        @check(calls=call())
        def huge(run):
            assert False, f"You gave {run.result} and {run.result}."
        @check(calls=call())
        def deep(run):
            text = ""
            for _ in range(3000):
                text = f"{text}Once more. "
            assert False, text
        """
    exercise = translated(tmp_path, {"checks.py": checks, "starter.py": "def solve(): ..."})
    verdict = grader.grade(exercise, "def solve(): return 'x' * 200_000")
    assert len(encode_verdict(verdict)) < MAX_VERDICT_BYTES / 10
    assert messages(verdict, exercise, "en") == [f"You gave {'x' * 1491}…", ("Once more. " * 200)[:1500] + "…"]
    assert messages(verdict, exercise)[0].startswith(pseudo("You gave ") + "xxx")


def test_strings_and_sums_keep_their_values(tmp_path):
    source = dedent('''
        """A docstring stays one."""
        from __future__ import annotations
        import enum
        name, width, shared = "é{}", 7, [1]
        alias = shared
        alias += list([2])
        class Note(enum.Enum):
            LONG = "A whole sentence."
            SUM = LONG + " And " + f"{width:>{width}} more."
        match "A whole sentence.":
            case "A whole sentence.":
                matched = True
        values = [__doc__, shared, Note.SUM.value, matched, f"{name=} is {name!a:^{width}}.", f"/{name}/{{}}", f"",
                  "Say {0} now.".format(1), "Say %s now." % name, " or ".join(str(n) for n in shared), b"a" + b"b"]
        ''')
    exec(source, plain := {})
    with recording_messages():
        values = execute(tmp_path / "checks.py", source)["values"]
    assert [(type(each), each) for each in values] == [(type(each), each) for each in plain["values"]]


def test_a_test_files_messages_and_titles_are_translated(grader, tmp_path):
    tests = """
        import unittest, pytest
        from helper import blame
        from solution import solve
        @pytest.mark.parametrize("n", [1])
        def test_asserts(n):
            assert solve() == n + 1, f"Add {n} more."
        def test_fails():
            pytest.fail("Try again.")
        def test_is_helped():
            blame(None)
        class Old(unittest.TestCase):
            def testCompares(self):
                self.assertEqual(solve(), 3, "give three")
        """
    answer = "def solve(): return 'Try again.'"
    exercise = translated(tmp_path, {"test_it.py": tests, "helper.py": HELPER, "starter.py": answer})
    verdict = grader.grade(exercise, answer)
    english = ["Add 1 more.", "Try again.", "The secret was 77.", "'Try again.' != 3 : give three"]
    assert [each.partition("\n")[0] for each in messages(verdict, exercise, "en")] == english
    expected = [*map(pseudo, english[:3]), f"'Try again.' != 3 : {pseudo('give three')}"]
    assert [each.partition("\n")[0] for each in messages(verdict, exercise)] == expected
    assert "assert 'Try again.' == (1 + 1)" in messages(verdict, exercise)[0]
    assert shown(verdict, exercise)["checks"][0]["title"] == pseudo("Asserts (1)")
