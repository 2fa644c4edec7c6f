"""What a tutor would point out in the history of a failed check: what happened, then the habits that it shows.

The check's message names the rule. These remarks only state what the history proves, so they hold in any course.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

from graders.model.events import CallEvent, Timeline
from graders.model.failures import Failure
from graders.model.failures.tests import FailedTest, RaisedInTest
from graders.model.kinds import CallOutcome
from graders.model.waits import is_too_soon
from graders.report import outcomes
from graders.report.events import call_title, mark_label
from graders.report.language import clipped, say, say_all
from graders.report.quantities import seconds
from graders.report.race_remarks import explain_race
from graders.report.retries import AttemptAndWait, with_waits
from graders.words.templates import Plural, Template, translatable

_MOST_REMARKS = 2
_MOST_LISTED = 6
_IDEMPOTENCY_KEY = re.compile(r"^idempotency-key:(.*)$", re.IGNORECASE | re.MULTILINE)
_ENDINGS: dict[CallOutcome, str] = {
    # Translators: "It" is one call of the learner's function, here and in the next four.
    "returned": translatable("It returned {text}"),
    "raised": translatable("It raised {text}"),
    "cancelled": translatable("It was cancelled."),
    "killed": translatable("It was killed."),
    "unfinished": translatable("It never finished."),
}

_Attempts = list[AttemptAndWait]
_Remarks = Iterator[str]


def diagnose(timeline: Timeline, failure: Failure) -> list[str]:
    """Paragraphs, about the call in which the rule broke. A habit is named only if it can explain that rule."""
    if not timeline.calls or (isinstance(failure, FailedTest | RaisedInTest) and not timeline.attempts):
        return []
    if timeline.steps:
        return explain_race(timeline)
    index = _call_to_explain(timeline)
    call, own = timeline.calls[index], [one for one in with_waits(timeline) if one.attempt.call == index]
    remarks = {
        "ending": _endless_wait(call, own),
        "key": _repeated_effect(own),
        "jitter": _lockstep(timeline),
        "retry_after": _early_return(own),
        "deadline": _overrun(timeline, call, failure),
        "stopping": _hopeless_retry(own),
        "retrying": _new_fault(call, own),
        "raising": _error_taken_for_success(call, own),
        "final_wait": _pointless_wait(call, own),
    }
    # Of an author's own rule we know nothing, so any habit may be the cause.
    fitting = [remark for rule, found in remarks.items() if failure.rule in (rule, "own") for remark in found]
    return [_recap(timeline, call, own), *fitting[:_MOST_REMARKS]]


def _call_to_explain(timeline: Timeline) -> int:
    if timeline.broke_attempt is not None:
        return timeline.attempts[timeline.broke_attempt].call
    if timeline.broke_call is not None:
        return timeline.broke_call
    at = timeline.duration if timeline.broke_at is None else timeline.broke_at
    return max((index for index, call in enumerate(timeline.calls) if call.start <= at), default=0)


def _first_few(items: list[str]) -> list[str]:
    return items[:_MOST_LISTED] + ["…"] * (len(items) > _MOST_LISTED)


def _recap(timeline: Timeline, call: CallEvent, own: _Attempts) -> str:
    runs = [(name, len(list(same))) for name, same in groupby(outcomes.name(one.attempt.met) for one in own)]
    met = [
        name
        if times == 1
        else say(Plural("times", "{name} ({times} time)", "{name} ({times} times)"), name=name, times=times)
        for name, times in runs
    ]
    waits = [one.wait for one in own if not one.last]
    sentences: list[Template] = (
        [translatable("This is about call {number} of {name}().")] if call_title(call, timeline) else []
    )
    sentences.append(
        # Translators: {met} is a list of outcomes in their dictionary form, such as "a 503 (2 times), a timeout".
        Plural("made", "Your code made {made} attempt and met {met}.", "Your code made {made} attempts and met {met}.")
        if own
        else translatable("Your code sent nothing.")
    )
    if waits:
        sentences.append(
            # Translators: {waits} is a list of lengths of time, such as "1 s, 2 s".
            translatable("Between attempts it waited {waits}.")
            if any(waits)
            else translatable("It never waited between attempts.")
        )
    values = {
        "number": call.number,
        "name": call.name,
        "made": len(own),
        "met": _first_few(met),
        "waits": _first_few([seconds(wait) for wait in waits]),
        "text": clipped(call.text, 160),
    }
    return say_all([*sentences, _ENDINGS[call.outcome]], values)


def _endless_wait(call: CallEvent, own: _Attempts) -> _Remarks:
    stuck = next((one for one in own if one.attempt.outcome == "waiting"), None)
    if stuck and call.outcome == "unfinished":
        yield say(
            "Attempt {attempt} was still waiting when the run ended. A silent server sends no error, so there is "
            "nothing to catch: only a timeout on your side ends that wait.",
            attempt=stuck.attempt.number,
        )


def _repeated_effect(own: _Attempts) -> _Remarks:
    for first, second in pairwise(one.attempt for one in own if one.attempt.effect):
        if first.effect == second.effect:
            keys = [_IDEMPOTENCY_KEY.findall(attempt.request) for attempt in (first, second)]
            sentences: list[Template] = [
                translatable("The server acted on attempt {first} and again on attempt {second} ({effect}).")
            ]
            if not any(keys) and not first.shortened and not second.shortened:
                sentences.append(
                    translatable(
                        "Neither carried an Idempotency-Key, so it could not know that the second was a retry."
                    )
                )
            elif all(keys) and keys[0] != keys[1]:
                sentences.append(
                    translatable("Their Idempotency-Key headers differ, so it treated the retry as a new request.")
                )
            sentences.append(translatable("An attempt that fails for you may have worked for the server."))
            yield say_all(sentences, {"first": first.number, "second": second.number, "effect": outcomes.effect(first)})
            return


def _lockstep(timeline: Timeline) -> _Remarks:
    first_retries = Counter(round(client[1], 3) for client in timeline.crowd if len(client) > 1)
    for at, together in first_retries.most_common(1):
        if together > max(2, len(timeline.crowd) / 2):
            fact = Plural(
                "clients",
                "{together} of {clients} client retried at the same instant, {at} into the run.",
                "{together} of {clients} clients retried at the same instant, {at} into the run.",
            )
            reason = translatable(
                "Clients that fail together and wait equally long return together, and overload the server again. "
                "Only a random wait, chosen by each client itself, spreads them out."
            )
            yield say_all([fact, reason], {"together": together, "clients": len(timeline.crowd), "at": seconds(at)})


def _early_return(own: _Attempts) -> _Remarks:
    for one in own:
        if not one.last and is_too_soon(one.wait, one.attempt.retry_after):
            yield say(
                "The {status} of attempt {attempt} carried a Retry-After of {asked}, and your code came back after "
                "{wait}. The header gives the shortest wait that is allowed: a server that is asked again sooner "
                "usually refuses again.",
                status=one.attempt.status,
                attempt=one.attempt.number,
                asked=seconds(one.attempt.retry_after or 0),
                wait=seconds(one.wait),
            )
            return


def _overrun(timeline: Timeline, call: CallEvent, failure: Failure) -> _Remarks:
    for mark in timeline.marks:
        is_an_end = mark.kind == "cancel" or (mark.kind == "authors" and failure.rule == "deadline")
        if is_an_end and call.start <= mark.at < call.end:
            yield say(
                "The call continued for {late} after the “{label}” mark. A sleep or a read that has already begun "
                "does not stop there, unless you limit it or can interrupt it.",
                late=seconds(call.end - mark.at),
                label=mark_label(mark),
            )


def _hopeless_retry(own: _Attempts) -> _Remarks:
    for one, following in pairwise(each.attempt for each in own):
        status = one.status or 0
        hopeless = status == 501 or (400 <= status < 500 and status not in (408, 409, 425, 429))
        if hopeless and (one.host, one.request) == (following.host, following.request):
            yield say(
                "Attempt {attempt} repeated a request that had got {status}. That status says that the request itself "
                "is wrong, so sending it unchanged gets the same answer.",
                attempt=following.number,
                status=status,
            )
            return


def _new_fault(call: CallEvent, own: _Attempts) -> _Remarks:
    met = [one.attempt.outcome for one in own]
    if met[1:] and met[-1] not in ("response", *met[:-1]) and call.outcome == "raised":
        yield say(
            "The call ended the first time that it met {met}. If you meant to try again: HTTP libraries raise a "
            "different exception for each kind of fault, so an `except` for some of them misses the others.",
            met=outcomes.name(own[-1].attempt.met),
        )


def _error_taken_for_success(call: CallEvent, own: _Attempts) -> _Remarks:
    if own and call.outcome == "returned" and (own[-1].attempt.status or 0) >= 400:
        yield say(
            "The last answer was a {status}, and the call returned normally. If you did not mean that: to most HTTP "
            "libraries an error status is a response like any other, until you look at it.",
            status=own[-1].attempt.status,
        )


def _pointless_wait(call: CallEvent, own: _Attempts) -> _Remarks:
    if own and own[-1].wait and call.outcome == "raised":
        yield say(
            "After its last attempt your code waited {wait}, and then raised. No retry followed that wait, so it only "
            "delayed the error.",
            wait=seconds(own[-1].wait),
        )
