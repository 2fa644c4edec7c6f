"""Stops a call's thread between two of the learner's lines, as an operating system may, and lets the others run."""

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from graders.protocol import FILENAME
from graders.runtimes.python.simulator.scheduler import scheduler
from graders.wire.messages import Preempted, Preemption

# The later rounds of a long loop would cost a run each, and show nothing that its first rounds do not.
VISITS_PER_LINE = 3
# A thread that spins until the stopped one has finished must not spin for ever.
LINES_PER_TIME_SLICE = 1000


class _Tracer:
    def __init__(self, stop_at: int | None) -> None:
        self.points_left = stop_at
        self.visits: Counter[int] = Counter()
        self.lines = 0

    def on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        return self.on_line if frame.f_code.co_filename == FILENAME else None

    def on_line(self, frame: FrameType, event: str, argument: object) -> Any:
        if event == "line":
            self.lines += 1
            if self._is_the_point(frame.f_lineno):
                scheduler.link.report(Preempted(frame.f_lineno))
                scheduler.let_others_run()
            elif self.lines % LINES_PER_TIME_SLICE == 0:
                scheduler.let_others_run()
        return self.on_line

    def _is_the_point(self, line: int) -> bool:
        """A point is a line that this thread reaches while another could run."""
        if self.points_left is None or self.visits[line] >= VISITS_PER_LINE or not scheduler.others_can_run():
            return False
        self.visits[line] += 1
        self.points_left = self.points_left - 1 if self.points_left else None
        return self.points_left is None


@contextmanager
def tracing(preemption: Preemption, call: int) -> Iterator[None]:
    sys.settrace(_Tracer(preemption.point if preemption.call == call else None).on_call)
    try:
        yield
    finally:
        sys.settrace(None)
