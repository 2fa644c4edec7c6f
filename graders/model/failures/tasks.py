"""Workers that send the rows of a `tasks` table went wrong. `lane` names the worker."""

from graders.model.failures.base import Failure
from graders.model.kinds import Met


class RequestWithoutTask(Failure, frozen=True):
    rule = "tasks"
    request: int


class WorkerSlept(Failure, frozen=True):
    rule = "tasks"
    lane: str
    seconds: float


class TaskGone(Failure, frozen=True):
    rule = "tasks"
    task: int


class WrongSendCount(Failure, frozen=True):
    rule = "tasks"
    task: int
    sent: int
    expected: int


class WrongLog(Failure, frozen=True):
    rule = "tasks"
    task: int
    logged: str
    expected: str


class TaskNotSent(Failure, frozen=True):
    rule = "tasks"
    task: int
    lane: str
    abandoned: bool  # its worker had died, and its lease had ended


class TaskAlreadyTaken(Failure, frozen=True):
    rule = "tasks"
    task: int
    lane: str
    held: float | None  # seconds since the other attempt began
    lease: float | None
    was_later_claim: bool  # The other attempt began some time after its worker had started.


class TaskSentTooOften(Failure, frozen=True):
    rule = "tasks"
    task: int
    lane: str
    most: int


class TaskSentEarly(Failure, frozen=True):
    rule = "tasks"
    task: int
    lane: str
    seconds: float
    met: Met | None  # by its last attempt
    by_another: bool  # Another worker made that attempt.


class FinishedTaskSent(Failure, frozen=True):
    rule = "tasks"
    task: int
    lane: str
    state: str
    met: Met | None
    by_another: bool


class LateOutcomeRecorded(Failure, frozen=True):
    rule = "tasks"
    task: int
    lane: str
    met: Met


class WrongTaskState(Failure, frozen=True):
    rule = "tasks"
    task: int
    state: str
    expected: str
    attempt: int
    met: Met | None
    is_last: bool


class WrongAttemptCount(Failure, frozen=True):
    rule = "tasks"
    task: int
    counted: str
    made: int
    claimed_ahead: bool  # by a worker that died before it sent this task


class DueTimeNotNumber(Failure, frozen=True):
    rule = "tasks"
    task: int
    value: str


class WrongDueTime(Failure, frozen=True):
    rule = "tasks"
    task: int
    attempt: int
    met: Met | None
    wait: float
    least: float
    most: float


class ErrorNotNamed(Failure, frozen=True):
    rule = "tasks"
    task: int
    attempt: int
    met: Met
    text: str


class TaskKeyChanged(Failure, frozen=True):
    rule = "tasks"
    task: int
    key: str  # empty if there was none
    first: str


class TaskKeyShared(Failure, frozen=True):
    rule = "tasks"
    task: int
    other: int
    key: str
