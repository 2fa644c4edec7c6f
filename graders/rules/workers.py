"""Rules about workers that send the rows of a `tasks` table, and log failed attempts in an `errors` table."""

from typing import Any

from graders.authoring.record import Request, Run
from graders.authoring.violations import Violation
from graders.model.failures import races
from graders.rules.exchanges import is_patient, times_out
from graders.rules.races import last_change, no_call_raises, no_lock_across_requests


def tables(*more_columns: str) -> str:
    """The script that makes both tables."""
    return f"""
    CREATE TABLE tasks (
        id INTEGER PRIMARY KEY, payload TEXT NOT NULL, state TEXT NOT NULL DEFAULT 'pending',
        attempts INTEGER NOT NULL DEFAULT 0, {", ".join(["run_at REAL NOT NULL DEFAULT 0", *more_columns])}
    );
    CREATE TABLE errors (task_id INTEGER NOT NULL, attempt INTEGER NOT NULL, error TEXT NOT NULL);
    """


def behave(run: Run, *, timeout: float, patience: float) -> None:
    """No worker raised or slept, and each request was a POST with a fitting timeout and no lock held."""
    no_call_raises(run)
    no_lock_across_requests(run)
    times_out(run, within=timeout)
    is_patient(run, seconds=patience)
    payloads = {str(row["payload"]).encode() for row in run.tables["tasks"]}
    for request in run.requests:
        if request.method != "POST" or request.body not in payloads:
            raise Violation(races.RequestWithoutTask(request.number), request)
    for call in run.calls:
        idle = call.elapsed - sum(attempt.ended - attempt.at for attempt in call.attempts)
        if idle > 1:
            raise Violation(races.WorkerSlept(call.lane, idle), call)


def task(run: Run, task_id: int) -> dict[str, Any]:
    """Its committed row."""
    row = next((row for row in run.tables["tasks"] if row["id"] == task_id), None)
    if row is None:
        raise Violation(races.TaskGone(task_id), last_change(run, "tasks"))
    return row


def sent(run: Run, task_id: int, times: int | None = None, advice: str = "") -> list[Request]:
    """The requests that carried this task's payload. There must be `times` of them, if that is given."""
    payload = str(task(run, task_id)["payload"]).encode()
    requests = [request for request in run.requests if request.body == payload]
    if times is not None and times != len(requests):
        surplus = requests[times] if len(requests) > times else None
        raise Violation(races.WrongSendCount(task_id, len(requests), times, advice=advice), surplus)
    return requests


def logged(run: Run, task_id: int, attempts: list[int]) -> dict[int, Any]:
    """The log has one row for each of these attempts, and no other. Returns their texts."""
    log = [row for row in run.tables["errors"] if row["task_id"] == task_id]
    found = sorted((row["attempt"] for row in log), key=str)
    if found != attempts:
        raise Violation(races.WrongLog(task_id, str(found), str(attempts)), last_change(run, "errors"))
    return {row["attempt"]: row["error"] for row in log}
