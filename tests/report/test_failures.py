"""Facts are typed, and words come last."""

import ast
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import graders
from graders.authoring.exercise import load_exercise
from graders.model import defects
from graders.model.failures import KINDS
from graders.model.stored import decode_verdict, encode_verdict
from graders.model.verdict import CheckResult, Verdict
from graders.report import events, failures
from graders.report.defects import explain
from graders.report.failures.base import templates
from graders.words.templates import placeholders
from tests.report.facts import values_of


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.__name__)
@settings(max_examples=10)
@given(data=st.data())
def test_every_kind_of_failure_can_be_stored_and_worded(kind, data):
    failure = data.draw(values_of(kind))
    verdict = Verdict("failed", (CheckResult("rule", False, failure),), ())
    assert decode_verdict(encode_verdict(verdict)) == verdict
    # A misspelt placeholder would drop its sentence in silence.
    assert all(placeholders(each) <= {*kind.__struct_fields__, *failures.LIMITS} for each in templates(failure))
    assert failures.explain(failure)
    assert failures.explain(verdict.checks[0].without_the_run().failure)


@pytest.mark.parametrize("kind", defects.AnyDefect.__args__, ids=lambda kind: kind.__name__)
@settings(max_examples=20)
@given(data=st.data())
def test_every_kind_of_defect_can_be_stored_and_worded(kind, data):
    verdict = Verdict.not_judged(data.draw(values_of(kind)))
    assert decode_verdict(encode_verdict(verdict)) == verdict
    assert explain(verdict.defect)


def test_a_verdict_of_a_later_format_is_not_misread():
    with pytest.raises(ValueError, match="later release"):
        decode_verdict('{"format": 99, "verdict": {}}')


def test_rewording_the_steps_changes_no_verdict(grader, repository, monkeypatch):
    exercise = load_exercise(repository / "exercises" / "recover-after-crash")
    monkeypatch.setattr(events, "say", lambda template, **values: "reworded")
    assert grader.grade(exercise, (exercise.folder / "solution.py").read_text()).status == "passed"


def test_the_course_uses_only_the_public_api_and_reads_no_sentence(repository):
    for path in [*repository.glob("exercises/*/checks.py"), *repository.glob("lessons/*.py")]:
        source = path.read_text()
        assert not re.search(r"\bstep\.(text|detail)\b(?!})", source), path
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("graders"):
                public = {"graders": graders.__all__, "graders.rules": ["workers"]}.get(node.module, [])
                assert {alias.name for alias in node.names} <= set(public), path
