"""Rules about the attempts that a call makes. Each holds for every call of every client, unless given one call."""

from collections.abc import Iterator

from graders.authoring.record import Call, Request, Run
from graders.authoring.violations import Violation
from graders.model.failures import attempts as failures
from graders.model.waits import SLACK
from graders.rules.calls import every_call, last_calls, shown
from graders.rules.waits import no_final_wait, waits_before_retrying
from graders.steps import Reply


def _numbered(subject: Run | Call) -> Iterator[tuple[int, Request]]:
    for call in every_call(subject):
        yield from enumerate(call.attempts, 1)


def sends(subject: Run | Call, method: str) -> None:
    """Every call tried the server, and with this method alone."""
    for call in [subject] if isinstance(subject, Call) else subject.calls:
        if not call.attempts:
            raise Violation(failures.NoRequest(method), call)
        for request in call.requests:
            if request.method != method:
                raise Violation(failures.WrongMethod(request.method, method), request)


def attempts(subject: Run | Call, expected: int, *, why_stop: str = "") -> None:
    """The last call made exactly so many attempts. `why_stop` explains why one more is wrong."""
    for call in last_calls(subject):
        made = call.attempts
        if made and not expected:
            raise Violation(failures.NeedlessRequest(len(made), advice=why_stop), made[0])
        if len(made) > expected:
            met = made[expected - 1].met
            too_many = failures.TooManyAttempts(expected + 1, len(made), met, "unknown", expected, advice=why_stop)
            raise Violation(too_many, made[expected])
        if expected and not made:
            raise Violation(failures.NoRequest(), call)
        if len(made) < expected:
            raise stopped_early(call, expected)


def stopped_early(call: Call, needed: int | None) -> Violation:
    last, got = call.attempts[-1], None if call.error else shown(call.result)
    return Violation(failures.TooFewAttempts(len(call.attempts), needed, last.met, got, last.retry_after_header), last)


def times_out(subject: Run | Call, *, within: float) -> None:
    """No connect or read waited longer than this on a silent server."""
    for nth, attempt in _numbered(subject):
        attempt_times_out(nth, attempt, within)


def attempt_times_out(nth: int, attempt: Request, within: float) -> None:
    if attempt.longest_silence > within + SLACK:
        connecting = not attempt.method and attempt.held_at != "upload"
        raise Violation(failures.SlowTimeout(nth, attempt.longest_silence, within, connecting), attempt)


def is_patient(subject: Run | Call, *, seconds: float) -> None:
    """No attempt gave up on a reply that would have come within this time."""
    for nth, attempt in _numbered(subject):
        attempt_is_patient(nth, attempt, seconds)


def attempt_is_patient(nth: int, attempt: Request, seconds: float) -> None:
    step = attempt.step
    healthy = isinstance(step, Reply) and step.after <= seconds and step.is_prompt
    if healthy and attempt.outcome == "timeout":
        raise Violation(failures.Impatient(nth, attempt.ended - attempt.at, seconds), attempt)


def tries_once(subject: Run | Call, method: str, why_stop: str, *, timeout: float = 10, patience: float = 1) -> None:
    """One attempt, whose timeout is at most `timeout` and still lets a healthy server take `patience` seconds."""
    sends(subject, method)
    times_out(subject, within=timeout)
    is_patient(subject, seconds=patience)
    attempts(subject, 1, why_stop=why_stop)


def closes_bodies(run: Run) -> None:
    """Go code closed the body of every response. Python's libraries mostly do it by themselves, and always pass."""
    if run.open_bodies > 0:
        raise Violation(failures.BodyLeftOpen(run.open_bodies), run.calls[-1])


_attempts = attempts  # retry_loop has a parameter of that name


def retry_loop(run: Run, attempts: int, *, why_stop: str = "", timeout: float = 10, patience: float = 1) -> None:
    """What holds for any loop that retries a GET: timeouts, the number of attempts, and waits between them only."""
    sends(run, "GET")
    times_out(run, within=timeout)
    is_patient(run, seconds=patience)
    _attempts(run, attempts, why_stop=why_stop)
    waits_before_retrying(run)
    no_final_wait(run)
