"""The code waited wrongly between attempts. `attempt` is the one that followed the wait."""

from graders.model.failures.base import Failure
from graders.model.kinds import Met


class NoWait(Failure, frozen=True):
    rule = "waiting"
    attempt: int
    met: Met


class WaitInNanoseconds(Failure, frozen=True):
    rule = "waiting"
    attempt: int
    nanoseconds: int
    met: Met


class FinalWait(Failure, frozen=True):
    rule = "final_wait"
    wait: float
    met: Met
    raised: bool


class EarlyRetry(Failure, frozen=True):
    rule = "retry_after"
    attempt: int
    wait: float
    asked: float
    met: Met
    header: str
    is_date: bool


class LateRetry(Failure, frozen=True):
    rule = "waiting"
    attempt: int
    wait: float
    limit: float
    met: Met
    header: str  # the response's Retry-After line, if it had one


class BeyondBackoff(Failure, frozen=True):
    rule = "backoff"
    attempt: int
    wait: float
    met: Met


class TooFewRetries(Failure, frozen=True):
    rule = "backoff"
    needed: int


class FirstWaitOff(Failure, frozen=True):
    rule = "backoff"
    clients: int
    mean: float
    start: float


class NotDoubling(Failure, frozen=True):
    rule = "backoff"
    clients: int
    means: tuple[float, ...]
    met: tuple[Met, ...]
    too_fast: bool


class NotGrowing(Failure, frozen=True):
    rule = "backoff"
    calls: int
    means: tuple[float, ...]
    met: Met


class InStep(Failure, frozen=True):
    """Every client of a crowd waited equally long."""

    rule = "jitter"
    attempt: int
    met: Met
    clients: int
    wait: float


class NarrowSpread(Failure, frozen=True):
    rule = "jitter"
    attempt: int
    met: Met
    clients: int
    width: float


class FewDistinctWaits(Failure, frozen=True):
    rule = "jitter"
    attempt: int
    met: Met
    clients: int
    distinct: int
