"""Keeps a verdict small enough to store, whatever the code printed or sent. The first failure gives way last."""

from collections.abc import Iterator

from msgspec.structs import replace

from graders.model.events import AttemptEvent, Timeline
from graders.model.stored import encode_verdict
from graders.model.verdict import CheckResult, Verdict

MAX_VERDICT_BYTES = 128 * 1024
_KEPT_CHARACTERS, _KEPT_PRINTS = 80, 20
_NEAR = 2  # attempts on each side of the one that broke the rule


def bounded(verdict: Verdict) -> Verdict:
    for smaller in _ever_smaller(verdict):
        if len(encode_verdict(smaller).encode()) <= MAX_VERDICT_BYTES:
            break
    return smaller


def _ever_smaller(verdict: Verdict) -> Iterator[Verdict]:
    yield verdict
    lead = verdict.first_failure or next(iter(verdict.checks), None)
    own = tuple(timeline for timeline in verdict.history if lead and timeline.check == lead.name)
    yield replace(verdict, history=tuple(each if each in own else _thinned(each) for each in verdict.history))
    yield replace(verdict, history=own)
    checks: tuple[CheckResult, ...] = tuple(each if each is lead else each.without_the_run() for each in verdict.checks)
    yield (verdict := replace(verdict, checks=checks, history=own))
    for timeline in map(_thinned, own):
        yield replace(verdict, history=(timeline,))
        for kept in (400, 100, 25):
            yield replace(verdict, history=(_first_events(timeline, kept),))
    yield replace(verdict, history=())


def _thinned(timeline: Timeline) -> Timeline:
    """The same events with less text, except near the attempt that broke the rule."""
    blamed = timeline.broke_attempt
    prints = tuple(replace(each, text=each.text[: 4 * _KEPT_CHARACTERS]) for each in timeline.prints[:_KEPT_PRINTS])
    return replace(
        timeline,
        calls=tuple(replace(call, text=call.text[:_KEPT_CHARACTERS]) for call in timeline.calls),
        attempts=tuple(
            attempt if blamed is not None and abs(index - blamed) <= _NEAR else _first_lines(attempt)
            for index, attempt in enumerate(timeline.attempts)
        ),
        steps=tuple(
            replace(step, detail=step.detail[:_KEPT_CHARACTERS], values="", found="") for step in timeline.steps
        ),
        prints=prints,
        prints_cut=timeline.prints_cut or prints != timeline.prints,
    )


def _first_lines(attempt: AttemptEvent) -> AttemptEvent:
    request, response = (text.partition("\n")[0][:_KEPT_CHARACTERS] for text in (attempt.request, attempt.response))
    return replace(attempt, request=request, response=response, shortened=bool(request))


def _first_events(timeline: Timeline, kept: int) -> Timeline:
    def if_kept(index: int | None) -> int | None:
        return index if index is not None and index < kept else None

    return replace(
        timeline,
        attempts=timeline.attempts[:kept],
        steps=tuple(step for step in timeline.steps[:kept] if step.attempts_before <= kept),
        prints=tuple(each for each in timeline.prints if each.attempts_before <= kept),
        crowd=tuple(client[:kept] for client in timeline.crowd),
        broke_attempt=if_kept(timeline.broke_attempt),
        broke_step=None,
    )
