"""Rules about single calls. Each holds for every call of every client, unless it is given one call."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NoReturn

from graders.authoring.record import Call, Request, Run, Suspicion, Violation
from graders.judge import diagnosis
from graders.judge.diagnosis import fault
from graders.model.text import printable
from graders.report.quantities import count, number
from graders.steps import Reply

SLACK = 0.001  # seconds: room for rounding in the learner's arithmetic


def fail(message: str, at: Request | float | None = None) -> NoReturn:
    """Like a failed assert, and it marks the attempt or the time on the learner's timeline."""
    raise Violation(message, at)


def _calls(subject: Run | Call) -> list[Call]:
    return [subject] if isinstance(subject, Call) else [call for client in subject.clients for call in client.calls]


def _last_calls(subject: Run | Call) -> list[Call]:
    return [subject] if isinstance(subject, Call) else [client.calls[-1] for client in subject.clients]


def _numbered(subject: Run | Call) -> Iterator[tuple[int, Request]]:
    for call in _calls(subject):
        yield from enumerate(call.attempts, 1)


def _retries(subject: Run | Call) -> Iterator[tuple[int, Request, Request, float]]:
    """Each retry: its number, the attempt before it, itself, and the wait between them."""
    for call in _calls(subject):
        for nth, (before, retry) in enumerate(pairwise(call.attempts), 2):
            yield nth, before, retry, retry.at - before.ended


def _retry_after(attempt: Request) -> str:
    """The header's line as the server wrote it, or "" if there was none."""
    found = re.search(rb"(?im)^retry-after:[^\r]*", attempt.response.partition(b"\r\n\r\n")[0])
    return found[0].decode("latin-1").strip() if found else ""


def _shown(value: object) -> str:
    return printable(repr(value), 200)


def _after(call: Call) -> str:
    return f"After {fault(call.attempts[-1])}, your" if call.attempts else "Your"


def returns(subject: Run | Call, expected: object, advice: str = "") -> None:
    """The last call returned this value."""
    for call in _last_calls(subject):
        if call.error:
            fail(f"{diagnosis.exception(call.error)}\nIt should have returned {_shown(expected)}. {advice}".strip())
        if call.result != expected or isinstance(call.result, bool) != isinstance(expected, bool):
            fail(f"Your code returned {_shown(call.result)}, where {_shown(expected)} was expected. {advice}".strip())


def raises(subject: Run | Call, kind: str = "Exception", advice: str = "") -> None:
    """The last call raised an exception of the class with this name, or of a subclass."""
    wanted = "an exception" if kind == "Exception" else kind
    for call in _last_calls(subject):
        if not call.error:
            fail(f"{_after(call)} code returned {_shown(call.result)}. It should raise {wanted}. {advice}".strip())
        if not call.error.is_a(kind) and diagnosis.is_slip(call.error):
            fail(f"{diagnosis.exception(call.error)}\nIt should raise {wanted}. {advice}".strip())
        if not call.error.is_a(kind):
            fail(f"{_after(call)} code raised {_shown(call.error)}, where {kind} was expected. {advice}".strip())


def attempts(subject: Run | Call, expected: int, *, why_stop: str = "") -> None:
    """The last call made exactly so many attempts. `why_stop` explains why one more is wrong."""
    for call in _last_calls(subject):
        made = call.attempts
        if len(made) > expected:
            after = f" after {fault(made[expected - 1])}" if expected else ""
            reason = why_stop or f"It should stop at {expected}."
            fail(f"Attempt {expected + 1} came{after}, and your code made {len(made)} in all. {reason}", made[expected])
        if expected and not made:
            fail("Your code made no request. Send one to the URL that it is given.")
        if len(made) < expected:
            ending = "gave up" if call.error else f"returned {_shown(call.result)}"
            note = f" It said “{header}”." if (header := _retry_after(made[-1])) else ""
            fail(
                f"Your code {ending} after {fault(made[-1])}, on attempt {len(made)}.{note} "
                f"That fault can pass, so try again: this call needs {count(expected, 'attempt')}.",
                made[-1],
            )


def times_out(subject: Run | Call, *, within: float) -> None:
    """No connect or read waited longer than this on a silent server."""
    for nth, attempt in _numbered(subject):
        if attempt.longest_silence > within + SLACK:
            phase = "for a connection" if not attempt.method else "on a silent server"
            fail(
                f"Attempt {nth} waited {number(attempt.longest_silence)} s {phase}. "
                f"Use a timeout of at most {number(within)} s, for connecting and for reading.",
                attempt,
            )


def is_patient(subject: Run | Call, *, seconds: float) -> None:
    """No attempt gave up on a reply that would have come within this time."""
    for nth, attempt in _numbered(subject):
        step = attempt.step
        healthy = (
            isinstance(step, Reply) and step.after <= seconds and step.ending == "complete" and not step.drip_every
        )
        if healthy and attempt.outcome == "timeout":
            fail(
                f"Attempt {nth} gave up after {number(attempt.ended - attempt.at)} s, but a healthy server "
                f"may take {number(seconds)} s. Use a longer timeout.",
                attempt,
            )


def waits_before_retrying(subject: Run | Call) -> None:
    """Full jitter in whole milliseconds now and then draws 0, which is no fault."""
    by_chance = 0 if isinstance(subject, Call) else len(subject.clients) // 5
    immediate: Counter[int] = Counter()
    for nth, before, retry, wait in _retries(subject):
        immediate[nth] += wait <= 0
        if immediate[nth] > by_chance:
            raise Suspicion(f"Attempt {nth} came straight after {fault(before)}. Wait before every retry.", retry)


def no_final_wait(subject: Run | Call) -> None:
    """Each call returned or raised as soon as its last attempt had ended."""
    for call in _calls(subject):
        if call.attempts and (wait := call.ended - call.attempts[-1].ended) > SLACK:
            fail(
                f"After its last attempt ({fault(call.attempts[-1])}), your code waited {number(wait)} s and then "
                f"{'raised' if call.error else 'returned'}. Wait only when another attempt follows.",
                call.attempts[-1],
            )


def honours_retry_after(subject: Run | Call) -> None:
    """No retry came sooner than a readable Retry-After asked."""
    for nth, before, retry, wait in _retries(subject):
        if before.retry_after is not None and wait < before.retry_after - SLACK:
            header = _retry_after(before)
            advice = "Read all three forms of date, as UTC." if header.count(":") > 1 else "Let jitter only add to it."
            fail(
                f"Attempt {nth} came {number(wait)} s after {fault(before)} that asked for "
                f"{number(before.retry_after)} s. The header “{header}” gives the least wait. {advice}",
                retry,
            )


def finishes_within(subject: Run | Call, seconds: float, advice: str = "") -> None:
    for call in _calls(subject):
        if call.elapsed > seconds + SLACK:
            message = f"The call took {number(call.elapsed)} s, and its deadline was {number(seconds)} s. {advice}"
            fail(message.strip(), call.at + seconds)
