"""A call returned or raised the wrong thing. Values are held as Python writes them."""

from graders.model.failures.base import Failure
from graders.model.kinds import Met


class WrongResult(Failure, frozen=True):
    rule = "result"
    got: str
    expected: str


class RaisedInstead(Failure, frozen=True):
    rule, is_about_exception = "result", True
    expected: str


class DidNotRaise(Failure, frozen=True):
    rule = "raising"
    got: str
    expected: str | None  # the class, unless any will do
    met: Met | None


class WrongException(Failure, frozen=True):
    rule = "raising"
    got: str
    expected: str
    met: Met | None


class CrashedInstead(Failure, frozen=True):
    """It should raise on purpose, and raised through a slip such as a misspelt name."""

    rule, is_about_exception = "raising", True
    expected: str


class StatusNotReported(Failure, frozen=True):
    rule = "raising"
    status: int
    got: str


class UnexpectedException(Failure, frozen=True):
    rule, is_about_exception = "no_exception", True


class Overran(Failure, frozen=True):
    rule = "deadline"
    took: float
    deadline: float
