"""Goes through a run step by step, and tells the model of each task what happened to it."""

from collections import Counter, defaultdict

from graders.authoring.race_steps import RaceStep, Tables
from graders.authoring.record import Call, Request, Run
from graders.authoring.violations import Violation
from graders.model.failures.tasks import RequestWithoutTask, TaskKeyChanged, TaskKeyShared
from graders.model.kinds import ENDS
from graders.rules.keys import key_of
from graders.rules.queues.rows import Row, StoredTask
from graders.rules.queues.task_model import TaskModel
from graders.rules.queues.terms import Terms


def replay(terms: Terms, run: Run) -> None:
    logs = _logs(run.first_tables)
    stored = [StoredTask(run, row, logs[row["id"]]) for row in run.first_tables["tasks"]]
    tasks = [TaskModel(terms, run, each) for each in stored]
    owners, keys = _owners(run, tasks), dict[int, str]()
    unsent, unanswered = [attempt for attempt in run.attempts if not attempt.method], list[Request]()
    # `busy` holds the workers under way. Of those that have returned, `latest` is the last to have started.
    busy, latest = set[int](), None
    for step in run.steps:
        while unsent and unsent[0].number <= step.attempts_before:  # Without a connection, it has no step of its own.
            unanswered.append(attempt := unsent.pop(0))
            owners[attempt].begin(attempt)
        for attempt in [attempt for attempt in unanswered if _has_ended(attempt, step)]:
            unanswered.remove(attempt)
            owners[attempt].end(attempt)
        if step.attempt is not None:
            unanswered.append(attempt := run.attempts[step.attempt])
            owners[attempt].begin(attempt)
            if terms.lease:
                _judge_key(attempt, owners[attempt].stored.id, keys)
        if tables := run.tables if step is run.steps[-1] else step.tables:
            rows, logs = {row["id"]: row for row in tables["tasks"]}, _logs(tables)
            for each in stored:
                each.update(rows.get(each.id), logs[each.id], step)
        busy.add(step.call)
        if step.kind in ENDS:
            busy.remove(step.call)
            latest = _end_worker(run.calls[step.call], tasks, latest)
            if not busy and latest:
                for task in tasks:
                    task.judge_at_rest(latest)
                latest = None


def _end_worker(worker: Call, tasks: list[TaskModel], latest: Call | None) -> Call | None:
    if worker.outcome != "killed":
        return latest if latest and latest.at > worker.at else worker
    for task in tasks:
        task.lose(worker)
    return latest


def _has_ended(attempt: Request, step: RaceStep) -> bool:
    return attempt.outcome != "waiting" and (
        attempt.ended < step.at or (attempt.ended, attempt.call) == (step.at, step.call)
    )


def _logs(tables: Tables) -> dict[int, list[Row]]:
    logs = defaultdict(list)
    for row in tables["errors"]:
        logs[row["task_id"]].append(row)
    return logs


def _owners(run: Run, tasks: list[TaskModel]) -> dict[Request, TaskModel]:
    """The task of each attempt. Where the body cannot tell, it is the one that has had the fewest."""
    by_payload, owners, counts = defaultdict(list), {}, Counter[TaskModel]()
    for task in tasks:
        by_payload[task.stored.row["payload"].encode()].append(task)
    for attempt in sorted(run.attempts, key=lambda attempt: not attempt.method):
        if not (candidates := by_payload[attempt.body] if attempt.method else tasks):
            raise Violation(RequestWithoutTask(attempt.number), attempt)
        owners[attempt] = min(candidates, key=lambda task: counts[task])
        counts[owners[attempt]] += 1
    return owners


def _judge_key(request: Request, task: int, keys: dict[int, str]) -> None:
    key = key_of(request)
    if task in keys and (not key or key != keys[task]):
        raise Violation(TaskKeyChanged(task, key, keys[task]), request)
    for other, taken in keys.items():
        if key and key == taken and other != task:
            raise Violation(TaskKeyShared(task, other, key), request)
    keys[task] = key
