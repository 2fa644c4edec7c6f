"""Sentences for workers that send the rows of a `tasks` table."""

from graders.model.failures import tasks
from graders.report.failures.base import word
from graders.words.templates import Plural, translatable

word(
    tasks.RequestWithoutTask,
    # Translators: a "task" here is a row of a job queue, and a "worker" is a process that sends tasks.
    translatable("Request {request} matches no task."),
    translatable("POST a task's payload as the body, and keep its row."),
)
word(
    tasks.WorkerSlept,
    translatable("Worker {lane} slept for {seconds} s."),
    translatable("Put the wait in run_at, and do not sleep."),
)
word(
    tasks.TaskGone, translatable("Task {task} is gone from the table."), translatable("Keep it, with its final state.")
)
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
    # Translators: {logged} and {expected} are lists of attempt numbers, as code.
    translatable("Task {task} has attempts {logged} in the error log, and those that did not succeed were {expected}."),
    translatable("Log each once, in the same transaction that changes the task's state."),
)
word(
    tasks.TaskNotSent,
    lambda failure: (
        translatable(
            "Task {task}'s worker died and its lease ended, but worker {lane} returned, and no worker sent the task "
            "again. A task is due again as soon as its lease has ended."
        )
        if failure.abandoned
        else translatable(
            "Task {task} was due when worker {lane} started, and was not sent. Continue until no task is due."
        )
    ),
)


def _already_taken(failure: tasks.TaskAlreadyTaken) -> str:
    if failure.held is None:
        return translatable("Worker {lane} sent task {task}, which another worker had taken. Do not send it.")
    if failure.held and failure.lease:
        return translatable(
            "Worker {lane} sent task {task} only {held} s after it was last taken, and a lease lasts {lease} s."
        )
    return translatable(
        "Worker {lane} sent task {task} while another attempt at it was under way. Claim a task in one step, and send "
        "it only if the claim was yours."
    )


def _lease_advice(failure: tasks.TaskAlreadyTaken) -> str | None:
    if not (failure.held and failure.lease):
        return None
    if failure.was_later_claim:
        return translatable(
            "Each lease counts from its own claim. Read the clock for each claim, and claim one task at a time."
        )
    return translatable("Do not take a running task until its lease has ended.")


word(tasks.TaskAlreadyTaken, _already_taken, _lease_advice)
word(
    tasks.TaskSentTooOften,
    translatable("Worker {lane} sent task {task} again, after it had had all {most} of its attempts."),
    translatable("An attempt counts however it ends, and a task that has none left is failed."),
)
word(
    tasks.TaskSentEarly,
    translatable("Worker {lane} sent task {task}, which was not due for another {seconds} s."),
    # Translators: {met} is an outcome such as "a 503", always in its dictionary form.
    translatable("Its last attempt had met {met}."),
    lambda failure: (
        translatable(
            "Another worker made that attempt. A list of due tasks can become out of date: when you claim a task, "
            "test that it is still due."
        )
        if failure.by_another
        else translatable("Send a task only once its run_at has come.")
    ),
)
word(
    tasks.FinishedTaskSent,
    lambda failure: (
        translatable(
            "Worker {lane} sent task {task} again, though an attempt that met {met} had already made it '{state}'."
        )
        if failure.met
        else translatable("Worker {lane} sent task {task}, which was already '{state}'.")
    ),
    lambda failure: (
        translatable(
            "Another worker made that attempt. Claim a task in one step, and send it only if the claim was yours."
        )
        if failure.by_another
        else translatable("A done or failed task is never sent again.")
    ),
)
word(
    tasks.LateOutcomeRecorded,
    translatable(
        "Worker {lane} got {met} for task {task} late, after another worker had taken the task over, and still wrote "
        "to the database."
    ),
    translatable("Record an outcome, good or bad, only if the task is still running that attempt."),
)


def _why_that_state(failure: tasks.WrongTaskState) -> str | None:
    if failure.expected == "failed" and failure.is_last:
        return translatable("It has had all {attempt} of its attempts.")
    if failure.met is None:
        return None
    return {
        "pending": translatable("That fault may be temporary, and the task has attempts left: schedule a retry."),
        "failed": translatable("That is not a success, and a retry would get the same answer."),
    }.get(failure.expected)


word(
    tasks.WrongTaskState,
    translatable("Task {task} was left as {state}, and should be '{expected}'."),
    translatable("Attempt {attempt} met {met}."),
    _why_that_state,
)
word(
    tasks.WrongAttemptCount,
    translatable("The attempts column of task {task} says {counted}, and should say {made}."),
    lambda failure: (
        translatable(
            "Claim one task at a time, so that a crash costs an attempt only for the task that was being sent."
        )
        if failure.claimed_ahead
        else translatable("Every attempt that was started counts once, however it ended.")
    ),
)
word(
    tasks.DueTimeNotNumber,
    translatable("Task {task}'s run_at is {value}."),
    translatable("Store a number, as time.time() gives."),
)
word(
    tasks.WrongDueTime,
    lambda failure: (
        translatable(
            "Task {task} is due {wait} s after its attempt {attempt} ended ({met}). Set run_at to the end of the "
            "attempt plus {least} s, or up to {most} s with jitter."
        )
        if failure.met and failure.least < failure.most
        else translatable(
            "The run_at of task {task} changed, though no attempt at it was made. Do not change a task until it is due."
        )
    ),
)
word(
    tasks.ErrorNotNamed,
    translatable("Attempt {attempt} of task {task} met {met}, and the log says {text}."),
    translatable("Log the status code, or the repr() of the exception."),
)
word(
    tasks.TaskKeyChanged,
    lambda failure: (
        translatable(
            "Task {task} was sent again with the key `{key}`, after `{first}`, so the receiver acted twice. Do not "
            "make a new key for each attempt, and do not use hash() of a string, which differs in each process."
        )
        if failure.key and failure.first
        else translatable("Task {task} was sent twice, at least once with no key, so the receiver acted twice.")
    ),
    translatable("Send the same Idempotency-Key on every attempt, from any worker."),
)
word(
    tasks.TaskKeyShared,
    translatable("Task {task} was sent with the key `{key}`, as task {other} was, so the receiver did not act on it."),
    translatable("Give each task its own key, even if two payloads are equal."),
)
