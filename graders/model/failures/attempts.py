"""The code sent the wrong requests, or the wrong number of them. `attempt` counts from 1 within its call."""

from typing import Literal

from graders.model.failures.base import Failure
from graders.model.kinds import Met


class NoRequest(Failure, frozen=True):
    rule = "request"
    method: str | None = None


class WrongMethod(Failure, frozen=True):
    rule = "request"
    got: str
    expected: str


class WrongTarget(Failure, frozen=True):
    rule = "request"
    attempt: int
    got: str
    expected: str


class NeedlessRequest(Failure, frozen=True):
    """The call should have sent nothing."""

    rule = "stopping"
    made: int


class TooManyAttempts(Failure, frozen=True):
    rule = "stopping"
    attempt: int
    made: int
    met: Met
    reason: Literal["limit", "answered", "permanent", "retry_after", "unknown"]
    limit: float  # of attempts or, for "retry_after", of seconds


class TooFewAttempts(Failure, frozen=True):
    rule = "retrying"
    attempt: int
    needed: int | None
    met: Met
    got: str | None  # what it returned, unless it raised
    header: str = ""  # the response's Retry-After line


class SlowTimeout(Failure, frozen=True):
    rule = "timeout"
    attempt: int
    waited: float
    limit: float
    connecting: bool


class Impatient(Failure, frozen=True):
    rule = "patience"
    attempt: int
    waited: float
    allowed: float


class BodyLeftOpen(Failure, frozen=True):
    rule = "own"
    bodies: int


class KeyMissing(Failure, frozen=True):
    rule = "key"
    attempt: int
    effects: int | None  # how often the server did the work, if more than once


class KeyChanged(Failure, frozen=True):
    rule = "key"
    attempt: int
    met: Met
    key: str
    first_key: str
    effects: int | None


class KeyReused(Failure, frozen=True):
    rule = "key"
    key: str
    across_processes: bool
