"""Sentences for workers that send the rows of a `tasks` table."""

from graders.model.failures import tasks
from graders.report.failures.base import word
from graders.words.templates import Plural

word(
    tasks.RequestWithoutTask,
    "Request {request} matches no task.",
    "POST a task's payload as the body, and keep its row.",
)
word(tasks.WorkerSlept, "Worker {lane} slept for {seconds} s.", "Put the wait in run_at, and go on.")
word(tasks.TaskGone, "Task {task} is gone from the table.", "Keep it, with its final state.")
word(
    tasks.WrongSendCount,
    Plural(
        "sent",
        "Task {task} was sent {sent} time, not {expected}.",
        "Task {task} was sent {sent} times, not {expected}.",
    ),
)
word(
    tasks.WrongLog,
    "Task {task} has attempts {logged} in the error log, and those that did not succeed were {expected}.",
    "Log each once, in the same transaction that changes the task's state.",
)
word(
    tasks.TaskNotSent,
    lambda failure: (
        "Task {task}'s worker died and its lease ended, but worker {lane} returned and nobody took it up. "
        "Once its lease has run out, a task is due again at once."
        if failure.abandoned
        else "Task {task} was due when worker {lane} started, and was not sent. Go on until no task is due."
    ),
)


def _already_taken(failure: tasks.TaskAlreadyTaken) -> str:
    if failure.held is None:
        return "Worker {lane} sent task {task}, which another worker had taken. Leave it alone."
    if failure.held and failure.lease:
        return "Worker {lane} sent task {task} only {held} s after it was last taken, and a lease lasts {lease} s."
    return (
        "Worker {lane} sent task {task} while another attempt at it was under way. "
        "Claim a task in one step, and send it only if the claim was yours."
    )


def _lease_advice(failure: tasks.TaskAlreadyTaken) -> str | None:
    if not (failure.held and failure.lease):
        return None
    if failure.was_later_claim:
        return "Each lease counts from its own claim. Read the clock for each claim, and claim one task at a time."
    return "Leave a running task alone until its lease has run out."


word(tasks.TaskAlreadyTaken, _already_taken, _lease_advice)
word(
    tasks.TaskSentTooOften,
    "Worker {lane} sent task {task} again, after it had had all {most} of its attempts.",
    "An attempt counts however it ends, and a task that has none left is failed.",
)
word(
    tasks.TaskSentEarly,
    "Worker {lane} sent task {task}, which was not due for another {seconds} s.",
    "Its last attempt had met {met}.",
    lambda failure: (
        "Another worker made that attempt. A list of due tasks goes stale: when you claim one, test that it is due."
        if failure.by_another
        else "Send a task only once its run_at has come."
    ),
)
word(
    tasks.FinishedTaskSent,
    lambda failure: (
        "Worker {lane} sent task {task} again, though an attempt that met {met} had already made it '{state}'."
        if failure.met
        else "Worker {lane} sent task {task}, which was already '{state}'."
    ),
    lambda failure: (
        "Another worker made that attempt. Claim a task in one step, and send it only if the claim was yours."
        if failure.by_another
        else "A done or failed task is never sent again."
    ),
)
word(
    tasks.LateOutcomeRecorded,
    "Worker {lane} got {met} for task {task} late, after another worker had taken the task over, and still wrote to "
    "the database.",
    "Record an outcome, good or bad, only if the task is still running that attempt.",
)


def _why_that_state(failure: tasks.WrongTaskState) -> str | None:
    if failure.expected == "failed" and failure.is_last:
        return "It has had all {attempt} of its attempts."
    if failure.met is None:
        return None
    return {
        "pending": "That may pass, and the task has attempts left: schedule a retry.",
        "failed": "That is no success, and a retry would get the same answer.",
    }.get(failure.expected)


word(
    tasks.WrongTaskState,
    "Task {task} was left as {state}, and should be '{expected}'.",
    "Attempt {attempt} met {met}.",
    _why_that_state,
)
word(
    tasks.WrongAttemptCount,
    "The attempts column of task {task} says {counted}, and should say {made}.",
    lambda failure: (
        "Claim one task at a time, so that a death counts only against the task that was under way."
        if failure.claimed_ahead
        else "Every attempt that was started counts once, however it ended."
    ),
)
word(tasks.DueTimeNotNumber, "Task {task}'s run_at is {value}.", "Store a number, as time.time() gives.")
word(
    tasks.WrongDueTime,
    lambda failure: (
        "Task {task} is due {wait} s after {met} ended its attempt {attempt}. "
        "Set run_at to the end of the attempt plus {least} s, or up to {most} s with jitter."
        if failure.met and failure.least < failure.most
        else "The run_at of task {task} changed, though no attempt at it was made. Leave it alone until it is due."
    ),
)
word(
    tasks.ErrorNotNamed,
    "Attempt {attempt} of task {task} met {met}, and the log says {text}.",
    "Log the status code, or the repr() of the exception.",
)
word(
    tasks.TaskKeyChanged,
    lambda failure: (
        "Task {task} was sent again with the key `{key}`, after `{first}`, so the receiver acted twice. "
        "A key made anew for each attempt will not do, nor will hash() of a string, which differs in each process."
        if failure.key and failure.first
        else "Task {task} was sent twice, at least once with no key, so the receiver acted twice."
    ),
    "Send the same Idempotency-Key on every attempt, from any worker.",
)
word(
    tasks.TaskKeyShared,
    "Task {task} was sent with the key `{key}`, as task {other} was, so the receiver did not act on it.",
    "Give each task its own key, even if two payloads are equal.",
)
