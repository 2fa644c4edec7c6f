"""Rules about workers that send the rows of a `tasks` table, and log failed attempts in an `errors` table."""

from typing import Any

from graders.authoring.record import Request, Run
from graders.authoring.violations import Violation
from graders.model.failures import tasks
from graders.rules.exchanges import is_patient, times_out
from graders.rules.races import last_change, no_call_raises, no_lock_across_requests

LONGEST_PAUSE = 1  # between a worker's attempts, in seconds


def tables(*more_columns: str) -> str:
    """The script that makes both tables."""
    return f"""
    CREATE TABLE tasks (
        id INTEGER PRIMARY KEY AUTOINCREMENT, payload TEXT NOT NULL, state TEXT NOT NULL DEFAULT 'pending',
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
            raise Violation(tasks.RequestWithoutTask(request.number), request)
    _never_sleep(run)


def _never_sleep(run: Run) -> None:
    """A sleep is no step, so the first step after it is marked."""
    busy_until, counted = [call.at for call in run.calls], 0
    for step in run.steps:
        for attempt in run.attempts[counted : step.attempts_before]:
            if attempt.at <= busy_until[attempt.call] + LONGEST_PAUSE:
                busy_until[attempt.call] = max(busy_until[attempt.call], attempt.ended)
        counted = step.attempts_before
        if (idle := step.at - busy_until[step.call]) > LONGEST_PAUSE:
            raise Violation(tasks.WorkerSlept(step.lane, idle), step)


def task(run: Run, task_id: int) -> dict[str, Any]:
    """Its committed row."""
    row = next((row for row in run.tables["tasks"] if row["id"] == task_id), None)
    if row is None:
        raise Violation(tasks.TaskGone(task_id), last_change(run, "tasks"))
    return row


def sent(run: Run, task_id: int, times: int | None = None, advice: str = "") -> list[Request]:
    """The requests that carried this task's payload. There must be `times` of them, if that is given."""
    payload = str(task(run, task_id)["payload"]).encode()
    requests = [request for request in run.requests if request.body == payload]
    if times is not None and times != len(requests):
        surplus = requests[times] if len(requests) > times else None
        raise Violation(tasks.WrongSendCount(task_id, len(requests), times, advice=advice), surplus)
    return requests


def logged(run: Run, task_id: int, attempts: list[int]) -> dict[int, Any]:
    """The log has one row for each of these attempts, and no other. Returns their texts."""
    log = [row for row in run.tables["errors"] if row["task_id"] == task_id]
    found = sorted((row["attempt"] for row in log), key=str)
    if found != attempts:
        raise Violation(tasks.WrongLog(task_id, str(found), str(attempts)), last_change(run, "errors"))
    return {row["attempt"]: row["error"] for row in log}
