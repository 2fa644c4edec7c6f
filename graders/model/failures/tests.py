"""A test of a pytest or unittest file failed."""

from typing import Literal

from graders.model.failures.base import Failure
from graders.model.phrases import Text

# Something that works in one process, and not across the sandbox's edge.
Obstacle = Literal["compared", "read", "written", "files"]


class FailedTest(Failure, frozen=True):
    statement: str | None  # of the test
    message: Text | None  # the test framework's, with the values that were compared
    subtest: str | None = None  # its parameters
    obstacle: Obstacle | None = None
    subject: str | None = None  # the class or attribute that the obstacle is about


class RaisedInTest(Failure, frozen=True):
    rule, is_about_exception = "no_exception", True
    statement: str | None
    subtest: str | None = None
    obstacle: Obstacle | None = None
    subject: str | None = None


class SkippedItself(Failure, frozen=True):
    """The test gave up while it ran, which the learner's code may have caused."""

    reason: Text | None
