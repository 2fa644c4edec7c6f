"""A run in which each caller is a process, and the judge decides whose statement or request goes next."""

from collections.abc import Callable
from functools import partial
from typing import Any

from graders.authoring.calls import Invocation, Outsider
from graders.authoring.checks import Case, Check
from graders.authoring.messages.recording import join
from graders.authoring.race_steps import RaceStep
from graders.authoring.record import Call, Request
from graders.authoring.violations import Violation
from graders.judge.connection import Connection
from graders.judge.plan import invocations, lane_name
from graders.judge.races.database import NEEDS_LOCK, Database
from graders.judge.races.schedule import REQUEST_NUMBERS, ROWS, SERVER, WRITE_LOCK, Schedule
from graders.judge.races.statements import purpose_of, step_of
from graders.judge.races.store import Store
from graders.judge.races.turns import PendingStep, Turns
from graders.judge.stage import Stage
from graders.judge.submission import Submission
from graders.model.failures.endings import StatementFlood
from graders.model.kinds import CallOutcome
from graders.steps import Hurdle, Step
from graders.wire import limits, messages, sql
from graders.wire.limits import LimitReached
from graders.wire.values import pack, unpack


class RaceStage(Stage):
    def __init__(self, submission: Submission, check: Check, case: Case, seed: str, schedule: Schedule) -> None:
        super().__init__(submission, check, case, seed)
        self.schedule, self.turns = schedule, Turns(schedule, self.clock)
        self.database = self.store = None
        if check.database is not None:
            self.database = Database(submission, f"{check.database}\n;{case.first_rows}", self.clock)
            self.run.first_tables = self.run.tables = self.database.first_tables
        if check.store is not None:
            self.store = Store({**check.store, **case.first_keys}, self.clock)
        script = [entry for queue in self.server.queues.values() for entry in queue.entries]
        self.server_has_state = len(script) > 1 or not isinstance(script[0], Step) or isinstance(script[0], Hurdle)
        self.server_has_outage = any(isinstance(step, Step) and step.before_request for step in script)
        self.invocations: dict[int, Invocation] = {}  # by call
        self.callers_overlapped = False
        self.calls_entry = any(each.kind == "entry" for each in invocations(case.calls or []))
        self.to_kill: int | None = None  # the first call that is not set-up
        self.steps_survived = 0  # by that call
        self.lasting_steps = 0  # whose effect would outlast its death
        # For each state that its death could leave, the fewest steps after which it does.
        self.crash_points: dict[tuple[int, int, int], int] = {}

    def process_for(self, call: int) -> int:
        return call

    def pid_for(self, seed: str) -> int:
        """As in containers, where a process id tells nobody apart."""
        return 1

    def invoke(self, invocation: Invocation, lane: str, then: Callable[[], None]) -> None:
        index = len(self.run.calls)
        if self.to_kill is None and (invocation.kind == "entry" or not self.calls_entry):
            self.to_kill = index
        for other, what_follows in self.active.items():
            self.callers_overlapped = True
            if (self.invocations[other], self.run.calls[other].at, what_follows) == (
                invocation,
                self.clock.seconds,
                then,
            ):
                self.turns.starts_after[index] = other
        self.invocations[index] = invocation
        callers = sum(bool(call.lane) for call in self.run.calls)
        super().invoke(invocation, "" if self.to_kill is None else lane_name(callers), then)

    def ask(self, action: messages.Ask | messages.Query) -> None:
        if (call := action.call) not in self.active:
            return  # a thread that its process left behind
        match action:
            case messages.Query() if self.database:
                ends = purpose_of(action.statement.sql) == "end"
                take = partial(self._execute, self.database, action)
                self.turns.pending.append(PendingStep(call, take, "transaction_end" if ends else "statement"))
            case messages.Ask() if self.store:
                take = partial(self._use_store, self.store, action, unpack(action.arguments))
                self.turns.pending.append(PendingStep(call, take))
            case _:
                raise LimitReached("garbage")

    def let_in(self, outsider: Outsider, then: Callable[[], None]) -> None:
        database = self.database
        assert database is not None
        index, now, calls = len(self.run.calls), self.clock.seconds, self.run.calls
        self.calls_by_name[outsider.name] += 1
        lane = lane_name(sum(bool(call.lane) for call in calls))
        call = Call(outsider.name, self.calls_by_name[outsider.name], outsider.values, {}, lane, now, now, "returned")
        calls.append(call)
        self.processes.append(index)
        outcome = database.execute(index, sql.Statement(outsider.sql, list(outsider.values), False, None, False))
        self.turns.note_write(ROWS)
        self.lasting_steps += 1
        step = step_of(outsider.sql, outcome)
        step.operation, step.values, step.is_sql = outsider.sql, outsider.values, True
        if self.check.snapshots:
            self.run.tables = step.tables = database.tables()
        call.result = None if outcome.error else step.rows
        self._note(index, step)

        def leave() -> None:
            database.disconnect(index)
            if database.writer is None:
                self.turns.unblock()
            call.ended = self.clock.seconds
            self._note(index, RaceStep("returned", detail_text=repr(call.result)))
            then()

        return self.clock.after(outsider.seconds, leave) if outsider.seconds else leave()

    def connect(self, action: messages.Connect | messages.LookUp) -> None:
        if self.server_has_outage:
            self.turns.note_write(SERVER)
        super().connect(action)

    def admit(self, connection: Connection, request: Request) -> None:
        self.turns.note_write(REQUEST_NUMBERS)
        self.turns.pending.append(PendingStep(request.call, partial(self._send, connection, request)))

    def is_calm(self) -> bool:
        return not self.turns.pending and super().is_calm()

    def step(self) -> bool:
        if not (step := self.turns.take_step(self.database.writer if self.database else None)):
            return False
        if step.call != self.to_kill:
            self.lasting_steps += 1
        elif step.call in self.active and not step.is_blocked:
            self.steps_survived += 1
            state = self.lasting_steps, len(self.run.attempts), self.clock.now
            self.crash_points.setdefault(state, self.steps_survived)
            if self.steps_survived == self.schedule.kill_after:
                self.kill(step.call)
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
                self.turns.note_lock_change()
            self.database.disconnect(index)
            if self.database.writer is None:
                self.turns.unblock()
        self._note(index, step)
        self.turns.drop_steps_of(index)
        super().end_call(index, outcome)

    def record_final_state(self) -> None:
        if self.database and not self.check.snapshots:
            self.run.tables = self.database.tables()
        self.run.store = self.store.contents() if self.store else {}

    def _send(self, connection: Connection, request: Request, pending: PendingStep) -> bool:
        (self.turns.note_write if self.server_has_state else self.turns.note_read)(SERVER)
        self.lasting_steps += 1
        request.in_transaction = bool(self.database and self.database.writer == request.call)
        connection.answer(request)
        step = RaceStep("sent", subject=f"{request.method} {request.path}", detail_text=join(", ", request.effects))
        step.attempt = request.number - 1
        self._note(request.call, step, request.line)
        self.crash_if_asked(request)
        return True

    def _execute(self, database: Database, ask: messages.Query, pending: PendingStep) -> bool:
        statement, writer, commits = ask.statement.sql, database.writer, database.commits
        outcome = database.execute(ask.call, ask.statement)
        if (purpose := purpose_of(statement)) in ("read", *NEEDS_LOCK) and writer != ask.call:
            self.turns.note_read(ROWS)
            if purpose != "read":
                self.turns.note_read(WRITE_LOCK)
        if pending.lock_wait != "timed_out" and database.would_wait(ask.call, outcome):
            self._wait_for_lock(ask, pending, outcome.busy_timeout)
            return False
        step = step_of(statement, outcome)
        step.operation, step.values, step.is_sql = statement, ask.statement.parameters, True
        self._note(ask.call, step, ask.line)
        self.notices.append(messages.QueryAnswer(ask.ticket, outcome))
        if database.writer != writer:
            self.turns.note_lock_change()
        if database.commits != commits:
            self.turns.note_write(ROWS)
            self.lasting_steps += 1
            if self.check.snapshots:
                self.run.tables = step.tables = database.tables()
        if database.writer is None:
            self.turns.unblock()
        return True

    def _wait_for_lock(self, ask: messages.Query, pending: PendingStep, seconds: float) -> None:
        def time_out() -> None:
            pending.is_blocked, pending.lock_wait = False, "timed_out"

        if pending.lock_wait == "not_begun":
            pending.lock_wait = "begun"
            self._note(ask.call, RaceStep("waited_for_lock", operation=ask.statement.sql, is_sql=True), ask.line)
            self.clock.after(seconds, time_out)

    def _use_store(self, store: Store, ask: messages.Ask, arguments: Any, pending: PendingStep) -> bool:
        try:
            result, step = store.perform(ask.operation, arguments)
            self.notices.append(messages.Answer(ask.ticket, pack(result)))
        except ValueError as error:
            step = RaceStep("bad_expiry")
            self.notices.append(messages.Answer(ask.ticket, pack((str(error), {})), "ValueError"))
        step.operation, step.values = ask.operation, arguments
        self._note(ask.call, step, ask.line)
        (self.turns.note_write if step.is_change else self.turns.note_read)(step.subject)
        self.lasting_steps += step.is_change
        return True

    def _note(self, call: int, step: RaceStep, line: int | None = None) -> None:
        if len(self.run.steps) >= limits.STATEMENTS:
            raise Violation(StatementFlood(limits.STATEMENTS), self.clock.seconds, line)
        step.call, step.lane, step.line = call, self.run.calls[call].lane, line
        step.at, step.attempts_before = self.clock.seconds, len(self.run.attempts)
        self.run.steps.append(step)
