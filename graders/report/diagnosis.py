"""What a tutor would point out in the history of a failed check: what happened, then the habits that it shows.

The check's message names the rule. These remarks only state what the history proves, so they hold in any course.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

from graders.model.verdict import Timeline
from graders.report.quantities import count
from graders.report.tries import Try, tries
from graders.report.wording import answer, clipped, seconds

_MOST_REMARKS = 2
_MOST_RUNS_NAMED = 6
_IDEMPOTENCY_KEY = re.compile(r"^idempotency-key:(.*)$", re.IGNORECASE | re.MULTILINE)

_Remarks = Iterator[str]


def diagnose(timeline: Timeline) -> list[str]:
    """Paragraphs, about the call in which the rule broke."""
    if not timeline.calls:
        return []
    if timeline.steps:
        return [*_crash(timeline), *_interleaving(timeline)]
    call = _culprit(timeline)
    own = [one for one in tries(timeline) if one.attempt.call == call]
    remarks = [
        *_endless_wait(timeline, call, own),
        *_repeated_effect(own),
        *_lockstep(timeline),
        *_early_return(own),
        *_overrun(timeline, call),
        *_hopeless_retry(own),
        *_new_fault(timeline, call, own),
        *_error_taken_for_success(timeline, call, own),
        *_pointless_wait(timeline, call, own),
    ]
    return [_recap(timeline, call, own), *remarks[:_MOST_REMARKS]]


def _culprit(timeline: Timeline) -> int:
    if timeline.broke_attempt is not None:
        return timeline.attempts[timeline.broke_attempt].call
    at = timeline.duration if timeline.broke_at is None else timeline.broke_at
    return max((index for index, call in enumerate(timeline.calls) if call.start <= at), default=0)


def _recap(timeline: Timeline, index: int, own: list[Try]) -> str:
    call = timeline.calls[index]
    subject = f"In call {index + 1:,} of {len(timeline.calls):,}, your code" if timeline.calls[1:] else "Your code"
    runs = [(name, len(list(same))) for name, same in groupby(answer(one.attempt) for one in own)]
    met = ", then ".join(name if n == 1 else f"{name} ({n:,} times)" for name, n in runs[:_MOST_RUNS_NAMED])
    more = ", and so on" if runs[_MOST_RUNS_NAMED:] else ""
    text = f"{subject} made {count(len(own), 'attempt')} and met: {met}{more}." if own else f"{subject} sent nothing."
    if waits := [one.wait for one in own if not one.last]:
        listed = ", ".join(map(seconds, waits[:_MOST_RUNS_NAMED])) + (" and more" if waits[_MOST_RUNS_NAMED:] else "")
        text += f" Between attempts it waited {listed}." if any(waits) else " It never waited between attempts."
    if call.outcome in ("returned", "raised"):
        return f"{text} It {call.outcome} {clipped(call.text, 160)}"
    return f"{text} It {'never finished' if call.outcome == 'unfinished' else f'was {call.outcome}'}."


def _endless_wait(timeline: Timeline, index: int, own: list[Try]) -> _Remarks:
    stuck = next((one for one in own if one.attempt.outcome == "waiting"), None)
    if stuck and timeline.calls[index].outcome == "unfinished":
        yield (
            f"Attempt {stuck.attempt.number:,} was still waiting when the run ended. A silent server sends no error, "
            "so there is nothing to catch: only a timeout on your side ends that wait."
        )


def _repeated_effect(own: list[Try]) -> _Remarks:
    for first, second in pairwise(one for one in own if one.attempt.effect):
        if first.attempt.effect == second.attempt.effect:
            keys = [_IDEMPOTENCY_KEY.findall(one.attempt.request) for one in (first, second)]
            cause = ""
            if not any(keys) and _has_headers(first) and _has_headers(second):
                cause = " Neither carried an Idempotency-Key, so it could not tell the retry from a new request."
            elif all(keys) and keys[0] != keys[1]:
                cause = " Their Idempotency-Key headers differ, so it took the retry for a new request."
            yield (
                f"The server acted on attempt {first.attempt.number:,} and again on attempt {second.attempt.number:,} "
                f"({first.attempt.effect}).{cause} An attempt that fails for you may have worked for the server."
            )
            return


def _has_headers(one: Try) -> bool:
    """Of a late attempt in a long run, the history keeps only the first line."""
    return "\n\n" in one.attempt.request


def _lockstep(timeline: Timeline) -> _Remarks:
    first_retries = Counter(round(client[1], 3) for client in timeline.crowd if len(client) > 1)
    for at, together in first_retries.most_common(1):
        if together > max(2, len(timeline.crowd) / 2):
            yield (
                f"{together:,} of {len(timeline.crowd):,} clients retried at the same instant, {seconds(at)} in. "
                "Clients that fail together and wait alike return together, and overload the server again. "
                "Only a random wait, drawn anew by each client, spreads them out."
            )


def _early_return(own: list[Try]) -> _Remarks:
    for one in own:
        if not one.last and one.wait < round(one.attempt.retry_after or 0, 6):
            yield (
                f"The {one.attempt.status} of attempt {one.attempt.number:,} carried a Retry-After of "
                f"{seconds(one.attempt.retry_after or 0)}, and your code came back after {seconds(one.wait)}. "
                "The header is the least wait: a server that is asked again sooner usually refuses again."
            )
            return


def _overrun(timeline: Timeline, index: int) -> _Remarks:
    call = timeline.calls[index]
    for mark in timeline.marks:
        if mark.label in ("deadline", "cancelled") and call.start <= mark.at < call.end:
            yield (
                f"The call ran on for {seconds(call.end - mark.at)} after the “{mark.label}” mark. "
                "A sleep or a read that is under way takes no notice of it, unless you limit it or can interrupt it."
            )


def _hopeless_retry(own: list[Try]) -> _Remarks:
    for one, following in pairwise(own):
        status = one.attempt.status or 0
        hopeless = status == 501 or (400 <= status < 500 and status not in (408, 409, 425, 429))
        if hopeless and one.attempt.request == following.attempt.request:
            yield (
                f"Attempt {following.attempt.number:,} repeated a request that had got {status}. That status says "
                "that the request itself is the trouble, so sending it unchanged gets the same answer."
            )
            return


def _new_fault(timeline: Timeline, index: int, own: list[Try]) -> _Remarks:
    outcomes = [one.attempt.outcome for one in own]
    if outcomes[1:] and outcomes[-1] not in ("response", *outcomes[:-1]) and timeline.calls[index].outcome == "raised":
        yield (
            f"The call ended at its first {answer(own[-1].attempt)}. If you meant to try again: HTTP libraries raise "
            "a different exception for each kind of fault, so catching some of them lets the others through."
        )


def _error_taken_for_success(timeline: Timeline, index: int, own: list[Try]) -> _Remarks:
    if own and timeline.calls[index].outcome == "returned" and (own[-1].attempt.status or 0) >= 400:
        yield (
            f"The last answer was a {own[-1].attempt.status}, and the call returned normally. If that was not your "
            "intent: to most HTTP libraries an error status is a response like any other, until you look at it."
        )


def _pointless_wait(timeline: Timeline, index: int, own: list[Try]) -> _Remarks:
    if own and own[-1].wait and timeline.calls[index].outcome == "raised":
        yield (
            f"After its last attempt your code waited {seconds(own[-1].wait)}, and then raised. "
            "No retry followed that wait, so it only kept the bad news from the caller."
        )


def _interleaving(timeline: Timeline) -> _Remarks:
    turns = [list(steps) for _, steps in groupby(timeline.steps, lambda step: step.lane)]
    for position, (turn, next_turn) in enumerate(pairwise(turns)):
        paused, intruder = turn[-1], next_turn[0]
        if resumed := next((later[0] for later in turns[position + 2 :] if later[0].lane == paused.lane), None):
            yield (
                f"{paused.lane} {paused.text}. Before its next step, {intruder.lane} {intruder.text}. Only then "
                f"{paused.lane} {resumed.text}. Another caller can run between any two of your statements, so what "
                "one statement saw may be out of date by the next, unless a single statement or a lock covers both."
            )
            return


def _crash(timeline: Timeline) -> _Remarks:
    for before, step in pairwise(timeline.steps):
        if "killed" in step.text:
            yield (
                f"{step.lane} {step.text} just after this step: {before.lane} {before.text}. A killed process runs "
                "no “except” or “finally” block, and loses whatever it has not committed. The next run knows only what "
                "the database says, while anything already done outside the database stays done."
            )
            return
