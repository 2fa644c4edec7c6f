"""What a submission may use of the machine, and what it has used so far."""

from time import monotonic, thread_time  # by name, since a tester replaces the clocks in `time`

from graders.judge.observer import Observer
from graders.model.errors import PlatformError
from graders.wire import limits
from graders.wire.limits import LimitReached


class Budget:
    """What one submission has used, across all its processes. Only CPU time counts, so load changes no verdict."""

    def __init__(self, observer: Observer | None = None) -> None:
        self.observer = observer or Observer()
        self.started = monotonic()
        self.judge_started = thread_time()
        self.cpu: dict[int, float] = {}
        self.blocked = 0.0
        self.compiling = 0.0  # which has a limit of its own
        self.allowed: float = limits.CPU_SECONDS

    @property
    def spent(self) -> float:
        return sum(self.cpu.values()) + thread_time() - self.judge_started

    def begin_run(self, max_requests: int) -> None:
        extra = max(0, max_requests - limits.REQUESTS) * limits.CPU_SECONDS_PER_EXTRA_REQUEST
        self._allow(limits.CPU_SECONDS + extra)

    def begin_test(self) -> None:
        self._allow(limits.TEST_CPU_SECONDS)

    def _allow(self, seconds: float) -> None:
        self.observer.run_began()
        self.allowed = min(self.spent + seconds, limits.TOTAL_CPU_SECONDS)

    def report(self) -> None:
        self.observer.cpu_used(self.spent + self.blocked + self.compiling)

    def enforce(self) -> None:
        self.report()
        if self.spent > self.allowed:
            raise LimitReached("cpu")
        if self.blocked > limits.BLOCKED_SECONDS:
            raise LimitReached("blocked")
        if monotonic() - self.started > limits.WALL_SECONDS:
            raise PlatformError(f"Grading did not finish in {limits.WALL_SECONDS} s: the machine is overloaded.")
