"""A verdict with its words added, as the API and `retrylab grade --json` hand it out."""

from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec import to_builtins

from graders.model.events import Timeline
from graders.model.source import answering_in
from graders.model.verdict import CheckResult, Verdict
from graders.report import checks, events, outcomes
from graders.report.crowd import load
from graders.report.language import say
from graders.report.phrases import translated_by, worded
from graders.report.remarks import diagnose
from graders.report.story import tell
from graders.words.catalogues import Catalogues
from graders.words.fallbacks import AUTHORS, with_main_locale
from graders.words.locales import current_locale

Json = dict[str, Any]


def present(verdict: Verdict, catalogues: Catalogues | None = None, written_in: str | None = None) -> Json:
    """In the reader's locale. It hides nothing: see Verdict.for_learner.

    Given the locale that the checks are written in, it names the locale of each text that had no translation.
    """
    results = {check.name: check for check in verdict.checks}
    timelines = {timeline.check: timeline for timeline in verdict.history}
    with answering_in(verdict.language), translated_by(catalogues):
        return {
            "status": verdict.status,
            "checks": [_check(check, timelines.get(check.name), written_in) for check in verdict.checks],
            "history": [_timeline(timeline, results[timeline.check], written_in) for timeline in verdict.history],
        }


def _fields(facts: CheckResult | Timeline) -> Json:
    """msgspec tells a default by identity, so it would keep this one in a verdict that came from another process."""
    return {name: value for name, value in to_builtins(facts).items() if (name, value) != ("language", "python")}


def _text(name: str, word: Callable[[], object], written_in: str | None) -> Json:
    text, locale = with_main_locale(word)
    locale = written_in if locale == AUTHORS else locale
    is_foreign = written_in and locale and locale != current_locale()
    return {name: text, f"{name}_locale": locale} if is_foreign else {name: text}


def _check(check: CheckResult, timeline: Timeline | None, written_in: str | None) -> Json:
    shown = _fields(check)
    for fact in ("failure", "call", "exception", "exception_leads", "parameters"):
        shown.pop(fact, None)
    shown |= _text("title", partial(checks.title, check), written_in)
    shown |= _text("message", partial(checks.message, check, timeline), written_in)
    words = {
        "gist": gist if (gist := checks.gist(check)) != shown["message"] else "",
        "traceback": checks.traceback(check),
        "exception": check.exception.kind if check.exception else "",
    }
    return shown | {name: text for name, text in words.items() if text}


def _timeline(timeline: Timeline, check: CheckResult, written_in: str | None) -> Json:
    shown = _fields(timeline)
    for fields, call in zip(shown.get("calls", ()), timeline.calls, strict=True):
        fields.update(title=events.call_title(call, timeline), label=events.call_label(call))
    for fields, attempt in zip(shown.get("attempts", ()), timeline.attempts, strict=True):
        fields.update(badge=outcomes.badge(attempt), took=outcomes.duration(attempt), asked=outcomes.asked(attempt))
        if attempt.effect:
            fields["effect"] = outcomes.effect(attempt)
    for fields, step in zip(shown.get("steps", ()), timeline.steps, strict=True):
        fields.update(text=events.step_taken(step), title=events.step_taken(step, events.caller(step.lane, timeline)))
        if step.detail_text:
            fields["detail_text"] = worded(step.detail_text)
    for fields, mark in zip(shown.get("marks", ()), timeline.marks, strict=True):
        fields["label"] = events.mark_label(mark)
    if timeline.prints_cut:
        note = {"at": timeline.duration, "text": "\n" + say("(further output is not shown)") + "\n"}
        shown["prints"] = [*shown.get("prints", ()), note]
    shown |= _text("story", lambda: to_builtins(tell(timeline)), written_in)
    if crowd_load := load(timeline):
        shown["load"] = to_builtins(crowd_load)
    if check.failure:
        shown |= _text("diagnosis", partial(diagnose, timeline, check.failure), written_in)
    return shown
