"""A run in which each caller is a process, and the judge decides whose statement or request goes next."""

from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec import Struct

from graders.authoring.calls import Invocation
from graders.authoring.checks import Case, Check
from graders.authoring.race_steps import RaceStep
from graders.authoring.record import Request
from graders.authoring.violations import Violation
from graders.judge.plan import invocations, lane_name
from graders.judge.races.database import Database
from graders.judge.races.statements import SQLITE_BUSY, keywords, step_of
from graders.judge.races.store import Store
from graders.judge.server import Connection
from graders.judge.stage import Stage
from graders.judge.submission import Submission
from graders.model.events import CallOutcome
from graders.model.failures.endings import StatementFlood
from graders.wire import limits, messages
from graders.wire.limits import LimitReached
from graders.wire.values import pack, unpack


class Schedule(Struct, frozen=True):
    """Which caller goes at each point where several could: 0 is whoever went last, and the default."""

    choices: tuple[int, ...] = ()
    crash_after: int | None = None  # so many steps of the victim


class Held(Struct, eq=False):
    """A step that waits for its turn."""

    call: int
    perform: Callable[["Held"], bool]  # False if it could not be taken yet
    private: bool = False  # no other caller could tell when it happened
    blocked: bool = False
    patient: bool = True
    has_waited: bool = False


class RaceStage(Stage):
    def __init__(self, submission: Submission, check: Check, case: Case, seed: str, schedule: Schedule) -> None:
        super().__init__(submission, check, case, seed)
        self.schedule = schedule
        self.database = None if check.database is None else Database(submission, check.database, self.clock)
        self.store = None if check.store is None else Store(check.store, self.clock)
        self.held: list[Held] = []
        self.options: list[int] = []  # how many callers could have gone at each choice
        self.last: int | None = None
        self.calls_entry = any(each.kind == "entry" for each in invocations(case.calls or []))
        self.victim: int | None = None  # the first call that is not set-up
        self.victim_steps = 0

    def process_for(self, call: int) -> int:
        return call

    def pid_for(self, seed: str) -> int:
        """As in containers, where a process id tells nobody apart."""
        return 1

    def invoke(self, invocation: Invocation, lane: str, then: Callable[[], None]) -> None:
        if self.victim is None and (invocation.kind == "entry" or not self.calls_entry):
            self.victim = len(self.run.calls)
        callers = sum(bool(call.lane) for call in self.run.calls)
        super().invoke(invocation, "" if self.victim is None else lane_name(callers), then)

    def ask(self, action: messages.Ask | messages.Query) -> None:
        if (call := action.call) not in self.active:
            return  # a thread that its process left behind
        match action:
            case messages.Query() if self.database:
                verb, mode = keywords(action.statement.sql)
                private = (verb == "BEGIN" and mode not in ("IMMEDIATE", "EXCLUSIVE")) or (
                    self.database.writer == call and verb not in ("COMMIT", "END", "ROLLBACK", "RELEASE")
                )
                perform = partial(self._execute, self.database, action)
                self.held.append(Held(call, perform, private))
            case messages.Ask() if self.store:
                self.held.append(Held(call, partial(self._use_store, self.store, action, unpack(action.arguments))))
            case _:
                raise LimitReached("garbage")

    def admit(self, connection: Connection, request: Request) -> None:
        def send(held: Held) -> bool:
            request.in_transaction = bool(self.database and self.database.writer == request.call)
            connection.answer(request)
            step = RaceStep("sent", subject=f"{request.method} {request.path}", detail_text=", ".join(request.effects))
            step.attempt = request.number - 1
            self._note(request.call, step, request.line)
            self.crash_if_asked(request)
            return True

        self.held.append(Held(request.call, send))

    def is_calm(self) -> bool:
        return not self.held and super().is_calm()

    def step(self) -> bool:
        first_of_each = {held.call: held for held in reversed(self.held) if not held.blocked}
        if not first_of_each:
            return False
        ready = sorted(first_of_each.values(), key=lambda held: (not held.private, held.call != self.last, held.call))
        chosen = ready[0]
        if len(ready) > 1 and not chosen.private:
            made, planned = len(self.options), self.schedule.choices
            chosen = ready[planned[made] % len(ready) if made < len(planned) else 0]
            self.options.append(len(ready))
        self.last = chosen.call
        self.held.remove(chosen)
        if not chosen.perform(chosen):
            self.held.append(chosen)
        elif chosen.call == self.victim and chosen.call in self.active:
            self.victim_steps += 1
            if self.victim_steps == self.schedule.crash_after:
                self.kill(chosen.call)
        return True

    def end_call(self, index: int, outcome: CallOutcome) -> None:
        call = self.run.calls[index]
        if outcome != "killed":
            self.notices.append(messages.Kill(index))  # its process ends, and any thread in it
        if outcome == "killed":
            step = RaceStep("killed")
        elif call.error:
            step = RaceStep("raised", detail_text=call.error.types[0])
        else:
            step = RaceStep("returned", detail_text=repr(call.result))
        if self.database:
            call.in_transaction = self.database.writer == index
            if call.in_transaction:
                step.left_open = "changes" if self.database.uncommitted else "lock"
            self.database.disconnect(index)
        self._note(index, step)
        self.held = [held for held in self.held if held.call != index]
        self._unblock()
        super().end_call(index, outcome)

    def record_final_state(self) -> None:
        self.run.tables = self.database.tables() if self.database else {}
        self.run.store = self.store.contents() if self.store else {}

    def _execute(self, database: Database, ask: messages.Query, held: Held) -> bool:
        outcome, statement = database.execute(ask.call, ask.statement), ask.statement.sql
        if held.patient and database.would_wait(ask.call, outcome):
            held.blocked = True
            if not held.has_waited:
                held.has_waited = True
                self._note(ask.call, RaceStep("waited_for_lock", operation=statement, is_sql=True), ask.line)
                self.clock.after(outcome.busy_timeout, partial(self._lose_patience, held))
            return False
        step = step_of(statement, outcome)
        step.operation, step.values, step.is_sql = statement, ask.statement.parameters, True
        self._note(ask.call, step, ask.line)
        self.notices.append(messages.QueryAnswer(ask.ticket, outcome))
        if not outcome.in_transaction and outcome.code != SQLITE_BUSY:
            self._unblock()
        return True

    def _use_store(self, store: Store, ask: messages.Ask, arguments: Any, held: Held) -> bool:
        try:
            result, step = store.perform(ask.operation, arguments)
            self.notices.append(messages.Answer(ask.ticket, pack(result)))
        except ValueError as error:
            step = RaceStep("bad_expiry")
            self.notices.append(messages.Answer(ask.ticket, pack((str(error), {})), "ValueError"))
        step.operation, step.values = ask.operation, arguments
        self._note(ask.call, step, ask.line)
        return True

    def _unblock(self) -> None:
        for held in self.held:
            held.blocked = False

    @staticmethod
    def _lose_patience(held: Held) -> None:
        held.blocked = held.patient = False

    def _note(self, call: int, step: RaceStep, line: int | None = None) -> None:
        if len(self.run.steps) >= limits.STATEMENTS:
            raise Violation(StatementFlood(limits.STATEMENTS), self.clock.seconds, line)
        step.call, step.lane, step.line = call, self.run.calls[call].lane, line
        step.at, step.attempts_before = self.clock.seconds, len(self.run.attempts)
        self.run.steps.append(step)
