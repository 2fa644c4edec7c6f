"""Runs the learner's threads one at a time, and turns to the judge when all of them wait."""

import _thread
import math
import random
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from graders.protocol import SECOND
from graders.runtimes.python.simulator.link import Link
from graders.runtimes.python.simulator.process import Process
from graders.wire.limits import HORIZON
from graders.wire.messages import Notice, Slept

_start_real_thread, _real_lock, _real_ident = _thread.start_new_thread, _thread.allocate_lock, _thread.get_ident
acquire_really = _thread.LockType.acquire
LONGEST_WAIT_NANOSECONDS = 2**62
MAIN_IDENT = 1


def never() -> bool:
    return False


class Alarm(NamedTuple):
    at: int
    interval: float  # in seconds, or 0 if it does not repeat
    deliver: Callable[[], None]


class ScheduledThread:
    """A real thread that runs only when the scheduler has chosen it."""

    def __init__(self, process: Process | None) -> None:
        self.process = process  # None while it has no call to make
        self.ident = 0  # what threading.get_ident() tells the learner's code
        self.real_ident = _real_ident()
        self.chosen = _real_lock()  # The thread blocks on this lock, and the scheduler releases it to let it run.
        acquire_really(self.chosen)
        self.priority = 0  # Of the threads that could run, only those with the highest priority are chosen.
        self.contended = False  # It has run just before or after another thread, with no turn of the judge between.
        self.alarm: Alarm | None = None
        # What it waits for:
        self.ready: Callable[[], object] = lambda: True
        self.deadline: int | None = None
        self.reading: Iterable[int] = ()
        self.is_due = False  # its deadline or its alarm has come

    def await_turn(self) -> None:
        acquire_really(self.chosen)

    @property
    def wakes_at(self) -> int | None:
        if self.alarm and (self.deadline is None or self.alarm.at < self.deadline):
            return self.alarm.at
        return self.deadline


class Scheduler:
    def __init__(self) -> None:
        self.link = Link()
        self.now = 0
        self.turns = 0
        self.current = ScheduledThread(None)
        self.threads = [self.current]
        self.abandoned = 0  # real threads of killed processes, which stay blocked for ever
        self.seed = ""
        self._chance: random.Random | None = None
        self.handlers: dict[type[Notice], Callable[[Any], None]] = {}

    def wait(self, ready: Callable[[], object], seconds: float | None = None, reading: Iterable[int] = ()) -> bool:
        """Block until ready() or the timeout, and say whether it is ready."""
        thread = self.current
        # Rounding up lets a loop that sleeps "what is left" come to an end.
        deadline = None if seconds is None else self.now + math.ceil(min(seconds * SECOND, LONGEST_WAIT_NANOSECONDS))
        while not self._block(thread, ready, deadline, reading):
            if not thread.alarm or thread.alarm.at > self.now:
                return False
            thread.alarm.deliver()
        return True

    def others_can_run(self) -> bool:
        return any(thread is not self.current for thread in self._runnable())

    def let_others_run(self) -> None:
        """Go on only when every other thread has blocked or ended. No time passes."""
        thread = self.current
        thread.priority = min(other.priority for other in self.threads) - 1
        self._block(thread, lambda: True, None, ())
        thread.priority = 0

    def reseed(self, seed: str) -> None:
        self.seed, self._chance = seed, None  # Seeding is slow, and a run with one thread never draws.

    def spawn(self, work: Callable[[], object], process: Process | None, stack_bytes: int) -> ScheduledThread:
        thread = ScheduledThread(process)

        def run() -> None:
            thread.await_turn()
            thread.real_ident = _real_ident()
            try:
                work()
            finally:
                self.retire(thread)

        try:
            _thread.stack_size(stack_bytes)
            _start_real_thread(run, ())
        except RuntimeError:
            self.link.breach("threads")
        self.threads.append(thread)
        return thread

    def retire(self, thread: ScheduledThread) -> None:
        """The running thread takes no further turn."""
        self.threads.remove(thread)
        self._switch_to(self._choose())

    def kill(self, process: Process) -> None:
        """Its threads are never chosen again, so no `finally` runs and nothing can catch this."""
        process.alive = False
        survivors = [thread for thread in self.threads if thread.process is not process]
        self.abandoned += len(self.threads) - len(survivors)
        self.threads = survivors

    def _block(
        self, thread: ScheduledThread, ready: Callable[[], object], deadline: int | None, reading: Iterable[int]
    ) -> bool:
        thread.ready, thread.deadline, thread.reading, thread.is_due = ready, deadline, reading, False
        following = self._choose()
        if following is not thread:
            self._switch_to(following)
            thread.await_turn()
        elif thread.process:
            thread.process.enter()
        thread.deadline, thread.reading = None, ()
        return bool(ready())

    def _switch_to(self, thread: ScheduledThread) -> None:
        self.current = thread
        if thread.process:
            thread.process.enter()
        thread.chosen.release()

    def _runnable(self) -> list[ScheduledThread]:
        return [thread for thread in self.threads if thread.is_due or thread.ready()]

    def _choose(self) -> ScheduledThread:
        if (runnable := self._runnable()) and runnable != [self.current]:
            for thread in (self.current, *runnable):
                thread.contended = True
        while not runnable:
            self._take_turn()
            runnable = self._runnable()
        if len(runnable) == 1:
            return runnable[0]
        highest = max(thread.priority for thread in runnable)
        self._chance = self._chance or random.Random(self.seed)
        return self._chance.choice([thread for thread in runnable if thread.priority == highest])

    def _take_turn(self) -> None:
        until, reading = None, list[int]()
        for thread in self.threads:
            reading += thread.reading
            if (moment := thread.wakes_at) is not None and (until is None or moment < until):
                until = moment
        self.turns += 1
        if self.link.undisturbed and not reading and until is not None and until <= HORIZON:
            self.now = until
            self.link.report(Slept(until))
        else:
            turn = self.link.exchange(until, reading, len(self.threads) + self.abandoned)
            self.now = turn.now
            for notice in turn.notices:
                self.handlers[type(notice)](notice)
        if until is not None and until <= self.now:
            for thread in self.threads:
                thread.is_due = (moment := thread.wakes_at) is not None and moment <= self.now


scheduler = Scheduler()
