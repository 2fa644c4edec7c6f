"""Rules about what a client sends, and about what it tells its caller."""

from collections.abc import Mapping

from graders.authoring.record import Error, Run
from graders.judge import diagnosis
from graders.model.text import printable
from graders.rules import calls
from graders.wire.values import Instance


def sends(run: Run, method: str) -> None:
    """Every call tried the server, and with this method alone."""
    for nth, call in enumerate(run.calls, 1):
        if not call.attempts:
            when = f" on call {nth}" if nth > 1 else ""
            calls.fail(f"Your code made no request{when}. Send a {method} to the URL that it is given.")
    for request in run.requests:
        if request.method != method:
            calls.fail(f"Your code sent a {request.method}. Send a {method}.", request)


def reports_status(run: Run, advice: str = "") -> None:
    """The last call raised, and the error or one of its causes names the last status, in its text or an attribute."""
    calls.raises(run, advice=advice)
    attempts = run.calls[-1].attempts
    if attempts and attempts[-1].status and not _mentions(run.error, attempts[-1].status):
        calls.fail(
            f"The last response was a {attempts[-1].status}, but your error does not say so: "
            f"{printable(repr(run.error), 200)}\n{advice}".strip(),
            attempts[-1],
        )


def _mentions(error: Error | None, status: int) -> bool:
    if error is None:
        return False
    return str(status) in error.text or status in error.fields.values() or _mentions(error.cause, status)


def tries_once(run: Run, method: str, why_stop: str, *, timeout: float = 10, patience: float = 1) -> None:
    """One attempt, whose timeout is at most `timeout` and still lets a healthy server take `patience` seconds."""
    sends(run, method)
    calls.times_out(run, within=timeout)
    calls.is_patient(run, seconds=patience)
    calls.attempts(run, 1, why_stop=why_stop)


def retry_loop(run: Run, attempts: int, *, why_stop: str = "", timeout: float = 10, patience: float = 1) -> None:
    """What holds for any loop that retries a GET: timeouts, the number of attempts, and waits between them only."""
    sends(run, "GET")
    calls.times_out(run, within=timeout)
    calls.is_patient(run, seconds=patience)
    calls.attempts(run, attempts, why_stop=why_stop)
    calls.waits_before_retrying(run)
    calls.no_final_wait(run)


def builds(run: Run, kind: str, fields: Mapping[str, object], advice: str = "") -> None:
    """The last call returned an object of the learner's class with this name, with these attributes."""
    wanted = f"{kind}({', '.join(f'{name}={value!r}' for name, value in fields.items())})"
    if run.error:
        calls.fail(f"{diagnosis.exception(run.error)}\nIt should have returned {wanted}. {advice}".strip())
    result = run.result
    if not (isinstance(result, Instance) and result.is_a(kind) and fields.items() <= result.fields.items()):
        calls.fail(f"Your code returned {printable(repr(result), 200)}, where {wanted} was expected. {advice}".strip())
