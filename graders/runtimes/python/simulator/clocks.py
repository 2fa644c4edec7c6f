"""Every clock in `time` and `datetime`, on virtual time."""

import math
import time
from collections.abc import Callable
from typing import Any

from graders.protocol import BOOTED, EPOCH, SECOND
from graders.runtimes.python.simulator.scheduler import never, scheduler
from graders.wire import dates
from graders.wire.messages import Jump

# Code that reads the clock in a loop must see it move. After so many readings without a wait, each one takes time.
FREE_READINGS, READING_SECONDS = 2000, 0.01


class Clocks:
    def __init__(self) -> None:
        self.begin(EPOCH)
        self.readings = 0
        self.turn = 0

    def begin(self, epoch: int) -> None:
        self.epoch, self.booted = epoch, BOOTED + epoch - EPOCH

    def elapsed(self) -> int:
        self.readings = self.readings + 1 if self.turn == scheduler.turns else 0
        if self.readings > FREE_READINGS:
            scheduler.wait(never, READING_SECONDS)
        self.turn = scheduler.turns
        return scheduler.now

    def wall(self) -> int:
        return self.epoch + self.elapsed()

    def file_time(self) -> float:
        """It does not count as a reading, since code that writes a file is not watching the clock."""
        return (self.epoch + scheduler.now) / SECOND

    def monotonic(self) -> int:
        return self.booted + self.elapsed()

    def by_id(self, clock: int) -> int:
        return self.wall() if clock == time.CLOCK_REALTIME else self.monotonic()

    def count_from(self, elapsed: int) -> None:
        """The scheduler's time starts again at 0, and the clocks go on without a break."""
        self.epoch, self.booted = self.epoch + elapsed, self.booted + elapsed
        for thread in scheduler.threads:
            thread.deadline = None if thread.deadline is None else thread.deadline - elapsed
            thread.alarm = thread.alarm and thread.alarm._replace(at=thread.alarm.at - elapsed)

    def jump(self, notice: Jump) -> None:
        self.epoch += notice.nanoseconds


clocks = Clocks()


def check_duration(seconds: Any, negative: str) -> float:
    """Refuse what the real clock refuses, with the same exceptions."""
    if not isinstance(seconds, float) and not hasattr(seconds, "__index__"):
        raise TypeError(f"'{type(seconds).__name__}' object cannot be interpreted as an integer")
    if math.isnan(seconds):
        raise ValueError("Invalid value NaN (not a number)")
    if abs(seconds) * SECOND >= 2**63:
        raise OverflowError("timestamp out of range for platform time_t")
    if seconds < 0:
        raise ValueError(negative)
    return float(seconds)


def sleep(seconds: float, /) -> None:
    scheduler.wait(never, check_duration(seconds, "sleep length must be non-negative"))


def _in_seconds(clock: Callable[..., int]) -> Callable[..., float]:
    return staticmethod(lambda *arguments: clock(*arguments) / SECOND)


def time_functions() -> dict[str, Callable[..., Any]]:
    """Each is a staticmethod so that, like the C original, it takes no `self` when stored on a class."""
    nanosecond_clocks: dict[str, Callable[..., int]] = {
        "time": clocks.wall,
        "monotonic": clocks.monotonic,
        "perf_counter": clocks.monotonic,
        "clock_gettime": clocks.by_id,
        "process_time": lambda: 0,
        "thread_time": lambda: 0,
    }
    return {
        **{name: _in_seconds(clock) for name, clock in nanosecond_clocks.items()},
        **{f"{name}_ns": staticmethod(clock) for name, clock in nanosecond_clocks.items()},
        "sleep": staticmethod(sleep),
    }


def install() -> None:
    vars(time).update(time_functions())
    dates.follow(clocks.wall)
    scheduler.handlers[Jump] = clocks.jump
