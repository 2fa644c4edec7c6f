"""A verdict as the API and `retrylab grade --json` hand it out."""

from typing import Any

from msgspec import to_builtins

from graders.model.verdict import Timeline, Verdict
from graders.report.crowd import load
from graders.report.diagnosis import diagnose
from graders.report.story import tell


def present(verdict: Verdict) -> dict[str, Any]:
    """Status, checks and history, each timeline with its words added. Hides nothing: see Verdict.for_learner."""
    failed = {check.name for check in verdict.checks if not check.passed}
    return {
        "status": verdict.status,
        "checks": list(to_builtins(verdict.checks)),
        "history": [_with_words(timeline, failed=timeline.check in failed) for timeline in verdict.history],
    }


def _with_words(timeline: Timeline, *, failed: bool) -> dict[str, Any]:
    shown: dict[str, Any] = to_builtins(timeline)
    shown["story"] = to_builtins(tell(timeline))
    if crowd_load := load(timeline):
        shown["load"] = to_builtins(crowd_load)
    if failed:
        shown["diagnosis"] = diagnose(timeline)
    return shown
