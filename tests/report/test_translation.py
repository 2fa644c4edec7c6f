"""Every sentence about a run comes from a template that extraction finds."""

import ast
import re
import subprocess
import sys
from itertools import product
from pathlib import Path
from typing import get_args

import pytest
from click import unstyle
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

import graders
from course_app.authoring.own_catalogues import templates_in
from graders.model import defects
from graders.model.events import AttemptEvent, CallEvent, MarkEvent, PrintEvent, StepEvent, Timeline
from graders.model.exceptions import LearnerException
from graders.model.failures import KINDS, Assertion
from graders.model.kinds import AttemptOutcome, CallOutcome, StepKind
from graders.model.phrases import Joined, Sentence
from graders.model.source import LANGUAGES
from graders.model.verdict import SOURCE_CHECK, CheckResult, Verdict
from graders.protocol import ON_OFFER
from graders.report import checks, fixture, language
from graders.report.defects import explain
from graders.report.phrases import worded
from graders.report.presentation import present
from graders.report.terminal import report
from graders.words.catalogues import Catalogues
from graders.words.locales import reading_in
from tests.report.facts import values_of
from tests.report.pseudo import latin_words, pseudo, write_pseudo_catalogue

ENGINE = Path(graders.__file__).parent
FOR_AUTHORS = {"_MISUSES", "_LIBRARY_PROBLEMS", "_HANGS"}
MARKS = (MarkEvent(0.5, "cancel"), MarkEvent(1, "clock_jump", seconds=-5), MarkEvent(1, "clock_jump", seconds=5))


@pytest.fixture(scope="module")
def templates():
    return {template for _, template, _ in templates_in(ENGINE)}


@pytest.fixture(scope="module")
def pseudo_catalogues(templates, tmp_path_factory):
    write_pseudo_catalogue(folder := tmp_path_factory.mktemp("pseudo"), templates)
    return Catalogues.in_folder(folder)


@pytest.fixture
def in_pseudo(pseudo_catalogues, monkeypatch):
    monkeypatch.setattr(language.CATALOGUES, "of", pseudo_catalogues.of)
    with reading_in("ru"):
        yield


def prose_in(node):
    """Its strings of several words, other than docstrings, keys, the words for authors and Python's traceback."""
    match node:
        case ast.Expr(ast.Constant()) | ast.FunctionDef(name="traceback"):
            return
        case ast.Assign([ast.Name(name)]) if name in FOR_AUTHORS:
            return
        case ast.Constant(str(text)) if " " in text and latin_words(re.sub(r"\{\w+\}", "", text)):
            yield text
    for part in node.values if isinstance(node, ast.Dict) else ast.iter_child_nodes(node):
        yield from prose_in(part)


def test_extraction_finds_every_sentence_of_the_report(templates):
    extracted = {text for each in templates for text in ([each] if isinstance(each, str) else each)}
    written = {text for path in (ENGINE / "report").rglob("*.py") for text in prose_in(ast.parse(path.read_text()))}
    assert written - extracted == set()


@pytest.mark.usefixtures("in_pseudo")
@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.__name__)
@settings(max_examples=8)
@given(data=st.data())
def test_every_kind_of_failure_is_translated(kind, data):
    failure = data.draw(values_of(kind))
    for each in LANGUAGES:
        result = CheckResult(SOURCE_CHECK, False, failure, call=("0", 2), preempted_line=3, language=each)
        assert not latin_words(checks.title(result) + checks.gist(result) + checks.gist(result.without_the_run()))


@pytest.mark.usefixtures("in_pseudo")
@pytest.mark.parametrize("kind", get_args(LearnerException.__annotations__["kind"]))
def test_every_kind_of_exception_is_translated(kind):
    for line, text in product([3] if kind in ("fence", "input") else [None, 3], ["", "0"]):
        error = LearnerException("0", text, kind, subject="\x01", line=line)
        result = CheckResult("0", False, Assertion(""), exception=error, exception_leads=True)
        assert latin_words(checks.gist(result)) <= latin_words(" ".join(["\\x01", *ON_OFFER]))


@pytest.mark.usefixtures("in_pseudo")
@pytest.mark.parametrize("kind", [defects.Unreadable, defects.LanguageNotOffered, defects.GoMissing, defects.GaveUp])
@settings(max_examples=15)
@given(data=st.data())
def test_the_defects_that_a_learner_can_meet_are_translated(kind, data):
    assert not latin_words(explain(data.draw(values_of(kind))))


def histories():
    def attempt(number, start, outcome="response", status=503, **fields):
        return AttemptEvent(0, number, start, start + 0.5, outcome, "0 /", f"0 {status} \n", status, **fields)

    for outcome, lane in product(get_args(CallOutcome), ["", "1"]):
        calls = (CallEvent("script", 0, 3 * 86_400, outcome, "0", lane), CallEvent("0()", 0, 1, outcome, number=2))
        retried = (
            attempt(1, 0, status=400, retry_after=200, effect="0", lost=True),
            attempt(2, 1, retry_after=9000, retry_after_is_date=True, effect="0"),
            *(attempt(number, number) for number in range(3, 90)),
        )
        yield Timeline("0", 9, calls, retried, (), (PrintEvent(0, "0"),), MARKS, ((0, 1),) * 4, True, 0, 0)
    for outcome, held_at, sent in product(get_args(AttemptOutcome), [None, "lookup", "handshake"], range(3)):
        last = AttemptEvent(0, 2, 1, 2, outcome, "0 /" * (sent > 0), "0" * (sent > 1), 404, held_at=held_at)
        for ending in ("raised", "returned", "unfinished"):
            yield Timeline("0", 3, (CallEvent("0()", 0, 3, ending),), (attempt(1, 0), last))
    for kind, rows, left_open in product(get_args(StepKind), [0, 1, 5], [None, "changes", "lock"]):
        read, rival = StepEvent("1", 0, "read", 1, "0", "0", "0", "0"), StepEvent("2", 0, "updated", 1, "0", "0")
        step = StepEvent("1", 0, kind, rows, "0", "0", "0", "0", "0" * rows, left_open)
        for steps in ((step,), (replace(read, lane=""), read, rival, step), (step, StepEvent("1", 0, "returned"))):
            calls = (CallEvent("0()", 0, 0, "returned", lane="1"),)
            yield Timeline("0", 0, calls, steps=steps, broke_at=0, broke_step=len(steps) - 1)


@pytest.mark.usefixtures("in_pseudo")
def test_every_kind_of_event_and_remark_is_translated():
    worded = {"calls": ("title", "label"), "attempts": ("badge", "took", "asked"), "marks": ("label",)}
    for history, each in zip(histories(), LANGUAGES * 1000, strict=False):
        results = (
            CheckResult("0", False, Assertion("0"), language=each),
            CheckResult("1", False, hidden=True, skipped=True),
            CheckResult("2", False),
            CheckResult("3", True),
        )
        shown = present(Verdict("failed", results, (history,)))
        [timeline] = shown["history"]
        labels = [event[name] for kind, names in worded.items() for event in timeline.get(kind, ()) for name in names]
        printed = re.sub(r"\x1b\[\d+m", "", report(shown, "0"))
        assert not latin_words(" ".join([printed, *labels, *timeline["diagnosis"]])), history


@pytest.mark.usefixtures("in_pseudo")
def test_the_fixture_follows_the_terminal(monkeypatch):
    monkeypatch.setenv("LANGUAGE", "ru")
    with reading_in("en"):
        assert fixture.timeline_in_words(Timeline("", 0)) == pseudo("No request was made.")


@pytest.mark.parametrize("locale", ["en", "ru", "zh-Hans"])
def test_titles_and_messages_line_up_in_the_terminal(locale):
    outcomes = [{"passed": True}, {"passed": False}, {"passed": False, "skipped": True}]
    results = [{"name": "@", "message": "@", **outcome} for outcome in outcomes]
    with reading_in(locale):
        lines = unstyle(report({"status": "failed", "checks": results, "history": []}, "@")).splitlines()
    starts = [
        len(line.partition("@")[0].encode("gb2312" if locale == "zh-Hans" else "cp1251")) for line in lines if line
    ]
    assert starts == starts[:1] * 5  # In these encodings, a character has a byte for each column that it takes.


def test_no_space_follows_a_chinese_full_stop_in_an_authors_message():
    assert worded(Joined((Sentence("失败。 ", {}), "'甲。 乙'。", " 请重试。"))) == "失败。'甲。 乙'。请重试。"


def test_english_does_not_wait_for_babel(repository):
    solution = repository / "exercises" / "first-request" / "starter.py"
    command = [sys.executable, "-X", "importtime", "-m", "course_app", "grade", "first-request", solution]
    done = subprocess.run(command, capture_output=True, text=True, env={"LANG": "en_US.UTF-8"})
    assert done.returncode == 1
    assert "babel" not in done.stderr
