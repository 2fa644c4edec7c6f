"""Holds back each caller's next step until it is that caller's turn."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from graders.judge.clock import Clock
from graders.judge.races.schedule import WRITE_LOCK, CallerTurn, Resource, Schedule


class PendingStep(Struct, eq=False):
    call: int
    take: Callable[["PendingStep"], bool]  # False if it must wait for the write lock
    kind: Literal["statement", "transaction_end", "other"] = "other"
    is_blocked: bool = False
    lock_wait: Literal["not_begun", "begun", "timed_out"] = "not_begun"


class Turns:
    def __init__(self, schedule: Schedule, clock: Clock) -> None:
        self.schedule, self.clock = schedule, clock
        self.pending: list[PendingStep] = []
        self.current = CallerTurn(caller=-1, at=-1, ready=())
        # Callers that differ only by name take their first turns in order: any other order would only swap the names.
        self.starts_after: dict[int, int] = {}
        self.started: set[int] = set()

    def take_step(self, lock_holder: int | None) -> PendingStep | None:
        """The step that was tried, if any caller had one."""
        ready = {step.call: step for step in reversed(self.pending) if not step.is_blocked}
        if not ready:
            return None
        last = self.current.caller
        if not (last in ready and self._turn_goes_on(ready[last], lock_holder)):
            unstarted = ready.keys() - self.started
            callers = [call for call in ready if self.starts_after.get(call) not in unstarted]
            callers.sort(key=lambda call: (call != last, call))
            self.current = self.schedule.begin_turn(callers, self.clock.now)
            self.started.add(self.current.caller)
        step = ready[self.current.caller]
        self.pending.remove(step)
        if not step.take(step):
            step.is_blocked = True
            self.pending.append(step)
        return step

    def note_read(self, resource: Resource) -> None:
        self.current.reads.add(resource)

    def note_write(self, resource: Resource) -> None:
        if self.current.at == self.clock.now:  # Otherwise time has passed, and no turn caused it.
            self.current.writes.add(resource)

    def note_lock_change(self) -> None:
        """A turn that takes the lock and releases it again leaves it as it was."""
        if self.current.at == self.clock.now:
            self.current.writes ^= {WRITE_LOCK}

    def unblock(self) -> None:
        for step in self.pending:
            step.is_blocked = False

    def drop_steps_of(self, call: int) -> None:
        self.pending = [step for step in self.pending if step.call != call]

    def _turn_goes_on(self, step: PendingStep, lock_holder: int | None) -> bool:
        turn = self.current
        if turn.at != self.clock.now:
            return False
        if not turn.reads and not turn.writes:
            return True
        if step.call != lock_holder:
            return False
        if step.kind == "transaction_end":
            return WRITE_LOCK in turn.writes and not self.schedule.splits_transactions
        return step.kind == "statement"
