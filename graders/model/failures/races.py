"""Callers that meet in a database or a store went wrong. `lane` names the caller."""

from graders.model.failures.base import Failure
from graders.model.kinds import Met


class UnhandledConflict(Failure, frozen=True):
    rule, is_about_exception = "no_exception", True


class UnhandledLock(Failure, frozen=True):
    rule, is_about_exception = "no_exception", True
    waited: bool  # else it failed at once, because its transaction had already read


class WrongAnswer(Failure, frozen=True):
    rule = "result"
    lane: str
    got: str
    expected: str
    raised: bool


class WrongRows(Failure, frozen=True):
    """`unexpected` and `missing` are None if there are no such rows. `uncommitted` names a caller that lost work."""

    rule = "result"
    table: str
    columns: tuple[str, ...]
    unexpected: str | None
    missing: str | None
    uncommitted: str | None


class ErrorReplaced(Failure, frozen=True):
    rule = "raising"
    lane: str
    met: Met
    got: str


class LockLeftHeld(Failure, frozen=True):
    rule = "locking"
    lane: str


class LockHeldAcrossRequest(Failure, frozen=True):
    rule = "locking"
    lane: str


class RequestsOverlapped(Failure, frozen=True):
    rule = "locking"
    later: int
    at: float
    earlier: int
    start: float
    end: float


class UnreadableDatabase(Failure, frozen=True):
    rule = "result"
    reason: str  # SQLite's
    is_too_large: bool = False


class TableDropped(Failure, frozen=True):
    rule = "result"
    table: str
