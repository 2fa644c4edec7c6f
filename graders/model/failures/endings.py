"""The code could not be loaded, or its run could not come to an end. The judge finds these, whatever the check."""

from typing import Literal

from graders.model.failures.base import Failure
from graders.model.kinds import Met

Limit = Literal[
    "cpu",
    "memory",
    "blocked",
    "waits",
    "threads",
    "output",
    "upload",
    "actions",
    "result",
    "exit",
    "garbage",
    "crossing",
]


class FileTooLarge(Failure, frozen=True):
    rule = "limit"
    kibibytes: int


class NotText(Failure, frozen=True):
    rule = "limit"


class MissingFunction(Failure, frozen=True):
    rule = "no_exception"
    name: str
    defined: tuple[str, ...]


class RequestAtImport(Failure, frozen=True):
    rule = "request"
    line: int | None


class RaisesAtImport(Failure, frozen=True):
    """A top-level statement, such as a trial call of the learner's own, raised an exception."""

    rule, is_about_exception = "no_exception", True
    line: int


class ExitsAtImport(Failure, frozen=True):
    rule = "no_exception"
    line: int | None


class OverLimit(Failure, frozen=True):
    rule = "limit"
    limit: Limit
    line: int | None = None
    in_test: bool = False  # of a test file


class EndlessWait(Failure, frozen=True):
    rule = "ending"
    line: int | None
    attempt: int | None = None  # unless it waits for something other than the server
    met: Met | None = None


class OutOfVirtualTime(Failure, frozen=True):
    rule = "ending"
    line: int | None
    days: int
    wait: float


class RequestFlood(Failure, frozen=True):
    rule = "ending"
    limit: int
    met: Met | None


class StatementFlood(Failure, frozen=True):
    rule = "ending"
    limit: int


class NoService(Failure, frozen=True):
    """The code asked for a database or a store in a check that has neither."""

    rule = "request"
