"""Rules about the waits of single calls. Each holds for every call of every client, unless it is given one call."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from graders.authoring.languages import by_language
from graders.authoring.record import Call, Request, Run
from graders.authoring.violations import Suspicion, Violation
from graders.model.failures import waiting
from graders.model.waits import SLACK, is_too_soon
from graders.rules.calls import every_call

LONGEST_START = 1.6  # seconds that still count as near 1 s
SHORTEST_WAIT = 5e-6  # seconds, which is more than a number of seconds or milliseconds is as nanoseconds


class Retry(NamedTuple):
    number: int  # of the attempt that follows the wait
    before: Request
    wait: float
    attempt: Request


def retries(subject: Run | Call) -> Iterator[Retry]:
    for call in every_call(subject):
        for index, wait in enumerate(call.waits):
            yield Retry(index + 2, call.attempts[index], wait, call.attempts[index + 1])


def waits_before_retrying(subject: Run | Call) -> None:
    """Full jitter in whole milliseconds now and then draws 0, which is no fault."""
    by_chance = 0 if isinstance(subject, Call) else len(subject.clients) // 5
    immediate: Counter[int] = Counter()
    for retry in retries(subject):
        immediate[retry.number] += retry.wait <= 0
        if immediate[retry.number] > by_chance:
            raise Suspicion(waiting.NoWait(retry.number, retry.before.met), retry.attempt)


def has_a_unit(retry: Retry) -> None:
    """In Go, `time.Sleep(2)` compiles and waits 2 ns. Jitter can draw as little, but not time after time."""
    if 0 < retry.wait < by_language(python=0, go=SHORTEST_WAIT):
        too_short = waiting.WaitInNanoseconds(retry.number, round(retry.wait * 1e9), retry.before.met)
        raise Suspicion(too_short, retry.attempt)


def no_final_wait(subject: Run | Call) -> None:
    """Each call returned or raised as soon as its last attempt had ended."""
    for call in every_call(subject):
        if (wait := call.final_wait) > SLACK:
            raise Violation(waiting.FinalWait(wait, call.attempts[-1].met, bool(call.error)), call.attempts[-1])


def waits_at_most(retry: Retry, seconds: float, advice: str = "") -> None:
    """For a policy's `judge_wait`: this retry came no later."""
    if retry.wait > seconds + SLACK:
        before = retry.before
        too_long = waiting.LateRetry(
            retry.number, retry.wait, seconds, before.met, before.retry_after_header, advice=advice
        )
        raise Violation(too_long, retry.attempt)


def at_most_triples(made: Call, retry: Retry) -> None:
    """For a policy's `judge_wait`: the backoff started near 1 s in this call, and was not left over from another.

    Decorrelated jitter can triple, also from a wait that Retry-After set. Unbounded jitter does more by chance.
    """
    asked = max(attempt.retry_after or 0 for attempt in made.attempts[: retry.number - 1])
    if retry.wait > (LONGEST_START + asked) * 3 ** (retry.number - 1):
        raise Suspicion(waiting.BeyondBackoff(retry.number, retry.wait, retry.before.met), retry.attempt)


def honours_retry_after(subject: Run | Call) -> None:
    """No retry came sooner than a readable Retry-After asked."""
    for retry in retries(subject):
        retry_honours_retry_after(retry)


def retry_honours_retry_after(retry: Retry) -> None:
    before = retry.before
    if is_too_soon(retry.wait, before.retry_after):
        asked, header, is_date = before.retry_after or 0, before.retry_after_header, before.retry_after_is_date
        raise Violation(waiting.EarlyRetry(retry.number, retry.wait, asked, before.met, header, is_date), retry.attempt)
