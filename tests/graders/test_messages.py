"""What the learner and the author are told."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from graders.authoring.trial import TrialFault
from graders.model.errors import AuthorError
from graders.model.source import UnreadableSource, read_source
from graders.report.checks import gist, traceback
from graders.report.defects import explain_with_place

TWO_CHECKS = """
@check(server=reply(json=1))
def first(run):
    assert run.result == 1, "Return the 1."
@check(server=reply(json=2), hidden=True)
def second(run):
    assert run.result == 2, "Return the 2."
"""
RIGHT = "import requests\n\ndef solve(url):\n    return requests.get(url).json()\n"


@pytest.mark.parametrize(
    ("code", "line", "message"),
    [
        ("def solve(url)\n    pass", 1, "Syntax error on line 1: expected ':'."),
        ("def solve(url):\n    a = 1\n\tb = 2", 3, "mixes tabs and spaces"),
        ("def solve(url):\n    a = 1\n    if a:\n\t b = 2", 4, "mixes tabs and spaces"),
        ("def solve(url):\n    return \u201ca\u201d", 2, "U+201C, left double quotation mark"),
        ("def solve(url):\n    return\xa01", 2, "U+00A0, no-break space"),
        ("x = 1\0", None, "null bytes"),
        ("def slove(url): ...", None, "no function or class named solve, which the checks call. It defines slove."),
        ("import os\nos.fork()", 2, "The sandbox allows no processes"),
        ("x = 1\n1 / 0", 2, "raised ZeroDivisionError on line 2"),
        ("def solve(url)\uff1a\n    pass", 1, "Type `:` in its place."),
        (f"Here it is:\n```python\n{RIGHT}```", 2, "Line 2 has three backticks"),
        ("import request", 1, "Did you mean `requests`?"),
        ("import numpy", 1, "You can import the standard library"),
        ("x = 1\nbreakpoint()\nx = 2", 2, "Remove `breakpoint()`"),
    ],
)
def test_a_file_that_cannot_be_used_ends_the_submission(grade, code, line, message):
    verdict = grade(TWO_CHECKS, code)
    first, *others = verdict.checks
    assert verdict.status == "failed"
    assert message in gist(first)
    assert line is None or first.line == line
    assert first.name == "source" and [(each.name, each.skipped) for each in others] == [
        ("first", True),
        ("second", True),
    ]


def test_a_message_and_its_timeline_count_attempts_alike(grade):
    checks = """
        @check(server=[reply(), reply(), reply(), silence()], calls=[call(URL), call(URL)])
        def impatient(run):
            rules.times_out(run, within=1)
    """
    code = "import requests\ndef solve(url):\n    requests.get(url)\n    requests.get(url, timeout=2)"
    verdict = grade(checks, code)
    [timeline] = verdict.history
    assert gist(verdict.checks[0]).startswith("Attempt 2 waited 2 s")
    assert ([attempt.number for attempt in timeline.attempts], timeline.broke_attempt) == ([1, 2, 1, 2], 3)


def test_a_traceback_shows_only_the_learners_lines(grade):
    code = "import json\ndef helper():\n    json.loads(None)\ndef solve(url):\n    helper()"
    first = grade(TWO_CHECKS, code).checks[0]
    assert gist(first).startswith("Your code raised TypeError on line 3")
    assert gist(first).endswith("Return the 1.")
    assert traceback(first).splitlines()[1:-1] == [
        "  line 5, in solve",
        "    helper()",
        "  line 3, in helper",
        "    json.loads(None)",
    ]


def test_broken_text_is_visibly_replaced(grade):
    verdict = grade(TWO_CHECKS, "def solve(url):\n    print('\\0\\x1b[2J\\ud800', object())\n    raise KeyError('\\0')")
    assert verdict.history[0].prints[0].text == "\\x00\\x1b[2J\\ud800 <object object at 0x…>\n"


@pytest.mark.parametrize("saved", ["\ufeff" + RIGHT, RIGHT.replace("\n", "\r\n"), RIGHT.replace("\n", "\r")])
def test_a_bom_or_other_line_ends_change_nothing(grader, make_exercise, saved):
    exercise = make_exercise("@check(server=reply(json=chance().random()))\ndef varied(run): ...")
    assert grader.grade(exercise, saved) == grader.grade(exercise, RIGHT)


def test_a_pasted_answer_changes_the_answer(grader, make_exercise):
    exercise = make_exercise("""
        ANSWER = chance().random()
        @check(server=reply(json=ANSWER))
        def varied(run):
            assert run.result == ANSWER, ANSWER
    """)
    seen = gist(grader.grade(exercise, "def solve(url): return 0").checks[0])
    assert grader.grade(exercise, f"def solve(url): return {seen}").status == "failed"


@pytest.mark.parametrize(
    ("content", "cause"), [("é".encode("utf-16"), "not UTF-8"), (b"#" * 70_000, "64 KiB")], ids=["utf16", "big"]
)
def test_an_unreadable_file_names_the_cause(tmp_path, content, cause):
    (tmp_path / "a.py").write_bytes(content)
    with pytest.raises(UnreadableSource) as refusal:
        read_source(tmp_path / "a.py")
    assert cause in explain_with_place(refusal.value.defect)


def test_a_learner_sees_little_of_a_hidden_check(grade):
    seen = grade(TWO_CHECKS, "def solve(url): raise ValueError").for_learner()
    assert [timeline.check for timeline in seen.history] == ["first"]
    assert traceback(seen.checks[0]) and not traceback(seen.checks[1])


@pytest.mark.parametrize(
    ("kind", "outcome", "ended"),
    [
        ("dns_failure", "unresolved", 8),
        ("slow_dns", "response", 8),
        ("stall_handshake", "timeout", 9),
        ("bad_certificate", "untrusted", 0),
        ("corrupt_record", "corrupt", 8),
    ],
)
def test_a_trial_plays_faults_of_dns_and_tls(grader, make_exercise, kind, outcome, ended):
    code = RIGHT.replace("get(url)", "get(url, timeout=9)")
    verdict = grader.trial(make_exercise(TWO_CHECKS), code, check="first", faults=[TrialFault(kind, after=8)])
    assert [(attempt.outcome, attempt.end) for attempt in verdict.history[0].attempts] == [(outcome, ended)]


def test_a_trial_plays_faults_ahead_of_a_visible_check(grader, make_exercise):
    exercise = make_exercise(TWO_CHECKS)
    verdict = grader.trial(exercise, RIGHT, check="first", faults=[TrialFault("reset")])
    assert [attempt.outcome for attempt in verdict.history[0].attempts] == ["reset"]
    with pytest.raises(KeyError):
        grader.trial(exercise, RIGHT, check="second")


@pytest.mark.parametrize(
    ("checks", "error"),
    [
        ("@check()\ndef broken(run):\n    run.nonsense", "checks.py:4: AttributeError"),
        ("@check(server=lambda request: 1 / 0)\ndef broken(run): ...", "checks.py:2: ZeroDivisionError"),
        ("@check(server=lambda request: 200)\ndef broken(run): ...", "Return a step"),
        ("async def a(): ...\n@check()\ndef broken(run): return a()", "runs none of its assertions"),
        ("@check()\ndef broken(run): return (False for _ in run.calls)", "runs none of its assertions"),
        ("@check(server=[])\ndef broken(run): ...", "not empty"),
        ("@check(server=[503])\ndef broken(run): ...", "checks.py:2: server must be a step such as reply(503)"),
        ("@check()\ndef broken(): ...", "checks.py:2: TypeError"),
        ("@check(calls=[])\ndef broken(run): ...", "at least one call"),
        ("@check(calls=call('a' * 2**22))\ndef broken(run): ...", "no larger than a result"),
        ("@check(database='nonsense')\ndef broken(run): ...", "The database's script fails"),
        ("@check()\ndef broken(run):\n    while True: pass", "checks.py:4: It hangs"),
    ],
)
@pytest.mark.filterwarnings("ignore:coroutine .* was never awaited")
def test_a_broken_check_is_the_authors_error(grade, monkeypatch, checks, error):
    monkeypatch.setattr("graders.authoring.authored.HANG_SECONDS", 1 if "while" in checks else 5)
    verdict = grade(checks, RIGHT)
    assert verdict.status == "error"
    assert error in explain_with_place(verdict.defect)
    assert "You did not cause this" in gist(verdict.checks[0])


@pytest.mark.parametrize(
    ("checks", "error"),
    [
        ("", "no check"),
        ("@check\ndef a(run): ...", "with its brackets"),
        ("reply(200, {})", "json="),
        ("def (", "SyntaxError"),
        ("@check()\nasync def a(run): assert False", "checks.py:2: The check a is `async def` or has a `yield`"),
        ("@check()\ndef a(run): yield", "runs none of its assertions"),
        ("@check()\nasync def a(run): yield", "runs none of its assertions"),
        ("@check()\ndef a(run): ...\n" * 2, "hides the first"),
    ],
)
def test_a_broken_exercise_does_not_load(make_exercise, checks, error):
    with pytest.raises(AuthorError) as refusal:
        make_exercise(checks)
    assert error in explain_with_place(refusal.value.defect)


def test_a_file_that_hangs_is_stopped_off_the_main_thread_too(make_exercise, monkeypatch):
    monkeypatch.setattr("graders.authoring.authored.HANG_SECONDS", 0.2)
    with ThreadPoolExecutor() as pool, pytest.raises(AuthorError, match="Hung"):
        pool.submit(make_exercise, "while True: pass").result()


def test_assertions_hold_under_optimisation(make_exercise, repository):
    program = f"""
from pathlib import Path
from graders.authoring.exercise import load_exercise
from graders.grader import Grader
from graders.report.checks import gist
with Grader(preload=[]) as grader:
    exercise = load_exercise(Path({str(make_exercise(TWO_CHECKS).folder)!r}))
    print(gist(grader.grade(exercise, "def solve(url): ...").checks[0]))
"""
    run = subprocess.run([sys.executable, "-O", "-c", program], capture_output=True, text=True, cwd=repository)
    assert run.stdout == "Return the 1.\n"


def test_objects_and_errors_arrive_as_snapshots(grade):
    checks = """
        @check(calls=[call(False), call(True)])
        def snapshots(run):
            order, error = run.calls[0].result, run.error
            assert order.is_a("Order") and order.fields == {"items": {1, 2}, "total": 2**70}, order.fields
            assert error.is_a("ValueError") and (error.status, error.text) == (404, "gone"), error.fields
            assert error.cause.is_a("KeyError"), error.cause
    """
    code = """
        from __future__ import annotations
        import dataclasses
        @dataclasses.dataclass(slots=True)
        class Order:
            items: set
            total: int
        class Gone(ValueError):
            status = property(lambda self: 404)
        def solve(fail):
            if fail:
                raise Gone("gone") from KeyError()
            return Order({1, 2}, 2**70)
    """
    verdict = grade(checks, code)
    assert verdict.status == "passed", verdict


@pytest.mark.parametrize(("result", "status"), [(3, "passed"), (4, "failed")])
def test_a_check_may_return_whether_it_holds(grade, result, status):
    checks = "@check()\ndef is_three(run): return run.result == 3"
    assert grade(checks, f"def solve(url): return {result}").status == status


@pytest.mark.parametrize(
    "statement",
    [
        "print(solve('https://api.example.test'))",
        "print(solve('https://shop.example/stock'))",
        "print(solve('http://localhost:8000'))",
        "url = input('URL? ')",
        "(lambda: input())()",
        "import sys; url = sys.argv[1]",
        "import argparse; parser = argparse.ArgumentParser(); parser.add_argument('url'); parser.parse_args()",
    ],
)
def test_a_statement_that_belongs_in_a_script_is_named(grade, statement):
    first = grade(TWO_CHECKS, f"{RIGHT}{statement}\n").checks[0]
    assert (first.name, first.line) == ("source", 5)
    assert "Line 5" in gist(first) and 'if __name__ == "__main__":' in gist(first)
    assert grade(TWO_CHECKS, f"{RIGHT}if __name__ == '__main__':\n    {statement}\n").status == "passed"
