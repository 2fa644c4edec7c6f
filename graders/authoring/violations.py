"""How a check says that a rule broke, and which event broke it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from graders.authoring.race_steps import RaceStep
from graders.authoring.record import Call, Request, Run
from graders.model.failures import Assertion, Failure

Cause = Request | Call | RaceStep | float | None  # a call stands for its end, and a number for a time


class Violation(AssertionError):
    """A failed assertion that knows its cause."""

    def __init__(self, failure: Failure, at: Cause = None, line: int | None = None) -> None:
        super().__init__(failure)
        self.failure, self.at, self.line = failure, at, line
        self.run: Run | None = None  # the judge sets it: the run to show

    def __str__(self) -> str:
        from graders.report.fixture import explanation  # Only a test's own report asks for the words this early.

        return explanation(self.failure)


class Suspicion(Violation):
    """Right code can do this by a rare chance, so it counts only if it happens again under other seeds."""


class Doubt(Violation):
    """The evidence is not clear yet, so the case is played again under other seeds. The rule must decide in the end."""

    def __init__(self) -> None:
        super().__init__(Assertion(""))


def fail(message: str, at: Cause = None) -> NoReturn:
    """Like a failed assert, and it marks the attempt, call, step or time on the learner's timeline."""
    raise Violation(Assertion(str(message)), at)


@contextmanager
def about(cause: Cause) -> Iterator[None]:
    """Whatever fails inside, and names no cause of its own, is marked at this attempt, call, step or time."""
    try:
        yield
    except Violation as violation:
        violation.at = cause if violation.at is None else violation.at
        raise
    except AssertionError as error:
        raise Violation(Assertion(str(error)), cause) from None
