"""Runs the learner's threads one at a time, and turns to the judge when all of them wait."""

import _thread
import math
import random
from collections.abc import Callable, Iterable
from typing import Any

from graders.protocol import SECOND
from graders.runtimes.python.simulator.link import Link
from graders.runtimes.python.simulator.process import Process
from graders.wire.limits import HORIZON
from graders.wire.messages import Notice, Slept

_start_thread, _real_lock, _real_ident = _thread.start_new_thread, _thread.allocate_lock, _thread.get_ident
LONGEST_WAIT = 2**62


def never() -> bool:
    return False


class Task:
    """A real thread that runs only while it holds the baton."""

    def __init__(self, number: int, process: Process | None) -> None:
        self.number = number
        self.process = process  # None while a worker is between calls
        self.ident = _real_ident()
        self.baton = _real_lock()
        self.baton.acquire()
        self.ready: Callable[[], object] = lambda: True
        self.deadline: int | None = None
        self.expired = False
        self.alarm: tuple[int, Callable[[], None]] | None = None
        self.reading: Iterable[int] = ()


class Scheduler:
    def __init__(self) -> None:
        self.link = Link()
        self.now = 0
        self.turns = 0
        self.current = Task(1, None)
        self.tasks = [self.current]
        self.started = 1
        self.abandoned = 0
        self.seed = ""
        self._order: random.Random | None = None
        self.handlers: dict[type[Notice], Callable[[Any], None]] = {}

    def wait(self, ready: Callable[[], object], seconds: float | None = None, reading: Iterable[int] = ()) -> bool:
        """Block until ready() or the timeout, and say whether it is ready."""
        task = self.current
        # Rounding up lets a loop that sleeps "what is left" come to an end.
        deadline = None if seconds is None else self.now + math.ceil(min(seconds * SECOND, LONGEST_WAIT))
        while task.alarm and (deadline is None or task.alarm[0] <= deadline):
            moment, ring = task.alarm
            if self._block(task, ready, moment, reading):
                return True
            ring()
        return self._block(task, ready, deadline, reading)

    def _block(self, task: Task, ready: Callable[[], object], deadline: int | None, reading: Iterable[int]) -> bool:
        task.ready, task.deadline, task.reading, task.expired = ready, deadline, reading, False
        following = self._next_task()
        if following is not task:
            self._hand_over(following)
            task.baton.acquire()
        elif task.process:
            task.process.enter()
        task.deadline, task.reading = None, ()
        return bool(ready())

    def reseed(self, seed: str) -> None:
        self.seed, self._order = seed, None  # most runs have one thread, and never need it

    def spawn(self, work: Callable[[], object], process: Process | None, stack_bytes: int) -> Task:
        self.started += 1
        task = Task(self.started, process)

        def live() -> None:
            task.baton.acquire()
            task.ident = _real_ident()
            try:
                work()
            finally:
                self.tasks.remove(task)
                self._hand_over(self._next_task())

        try:
            _thread.stack_size(stack_bytes)
            _start_thread(live, ())
        except RuntimeError:
            self.link.breach("threads")
        self.tasks.append(task)
        return task

    def kill(self, process: Process) -> None:
        """Its threads never get the baton again, so no `finally` runs and nothing can catch this."""
        process.alive = False
        survivors = [task for task in self.tasks if task.process is not process]
        self.abandoned += len(self.tasks) - len(survivors)
        self.tasks = survivors

    def _hand_over(self, task: Task) -> None:
        self.current = task
        if task.process:
            task.process.enter()
        task.baton.release()

    def _next_task(self) -> Task:
        while not (runnable := [task for task in self.tasks if task.expired or task.ready()]):
            self._take_turn()
        if len(runnable) == 1:
            return runnable[0]
        self._order = self._order or random.Random(self.seed)
        return self._order.choice(runnable)

    def _take_turn(self) -> None:
        until, reading = None, list[int]()
        for task in self.tasks:
            reading += task.reading
            if task.deadline is not None and (until is None or task.deadline < until):
                until = task.deadline
        self.turns += 1
        if self.link.undisturbed and not reading and until is not None and until <= HORIZON:
            self.now = until
            self.link.report(Slept(until))
        else:
            turn = self.link.exchange(until, reading, len(self.tasks) + self.abandoned)
            self.now = turn.now
            for event in turn.notices:
                self.handlers[type(event)](event)
        for task in self.tasks:
            task.expired = task.deadline is not None and task.deadline <= self.now


scheduler = Scheduler()
