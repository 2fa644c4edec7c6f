"""One run: its server, clock, calls and record, and the turns that it takes with a sandbox."""

import zlib
from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING

from msgspec import msgpack

from graders.authoring.calls import Invocation, Outsider, SharedList
from graders.authoring.checks import Case, Check
from graders.authoring.record import Call, Request, Run
from graders.authoring.violations import Violation
from graders.judge.actions import perform
from graders.judge.blame import Unloadable
from graders.judge.clock import Clock
from graders.judge.connection import Connection
from graders.judge.echoes import Echoes
from graders.judge.endpoint import Endpoint, Lookup
from graders.judge.server import FakeServer
from graders.judge.submission import Submission
from graders.judge.waiting import wait
from graders.model.defects import Misuse
from graders.model.errors import AuthorError
from graders.model.failures import endings
from graders.model.kinds import CallOutcome
from graders.protocol import CLOCK_SKEW, EPOCH
from graders.steps import NetworkFault, Scenario
from graders.wire import limits, messages
from graders.wire.limits import LimitReached
from graders.wire.values import Live, pack

if TYPE_CHECKING:
    from graders.judge.objects.exchange import Exchange

_yields = msgpack.Decoder(messages.Yield | messages.Echo)


class Stage:
    most_uploaded = limits.UPLOAD_BYTES

    def __init__(self, submission: Submission, check: Check, case: Case, seed: str, client: int = 0) -> None:
        self.submission, self.check, self.seed = submission, check, seed
        self.clock = Clock(EPOCH + client * CLOCK_SKEW)
        self.server = FakeServer(case.server, self.clock, submission.authored_path)
        self.server.admit = self.admit
        self.run = Run(self.server.state, attempts=self.server.attempts, started_at=self.clock.wall)
        self.notices: list[messages.Notice] = [
            messages.Begin(
                submission.source, not submission.entry, self.clock.epoch, submission.provided, self.server.direct
            )
        ]
        self.preemption: messages.Preemption | None = None
        self.echoes = Echoes()
        self.connections: dict[int, Endpoint] = {}
        self.active: dict[int, Callable[[], None]] = {}  # by call, what follows it
        self.processes: list[int] = []  # by call
        self.loading: set[int] = set()
        self.calls_by_name: Counter[str] = Counter()
        self.finished = False
        submission.end_exchange()
        self.exchange: Exchange | None = None
        self.keeps_connections = False  # when it finishes, since the author's code may reopen it
        self.restarts = 0
        self.printed = self.uploaded = self.waits = self.filed = 0

    def serve(self, scenario: Scenario | None, *, copy: bool = False) -> None:
        """From now on the server plays this, also on the connections that are open."""
        self.server.load(scenario, copy=copy)
        self.run.server = self.server.state
        for connection in self.connections.values():
            connection.queue = self.server.queue_for(connection.host)
        self.notices.append(messages.Reroute(self.server.direct))

    def process_for(self, call: int) -> int:
        return self.restarts

    def pid_for(self, seed: str) -> int:
        return 1000 + zlib.crc32(seed.encode()) % 4_000_000

    def invoke(self, invocation: Invocation, lane: str, then: Callable[[], None]) -> None:
        index, now = len(self.run.calls), self.clock.seconds
        name = (self.submission.entry or "") if invocation.kind == "entry" else invocation.name
        self.calls_by_name[name] += 1
        self.run.calls.append(Call(name, self.calls_by_name[name], invocation.args, invocation.kwargs, lane, now, now))
        name = self.run.calls[index].spelled = self.submission.spelled(name, invocation.kind)
        self.active[index] = then
        self.loading.add(index)
        self.processes.append(process := self.process_for(index))
        try:
            packed = None if invocation.kind == "operation" else self._pack_arguments(invocation, index)
        except (TypeError, LimitReached) as error:
            raise AuthorError(Misuse("bad_arguments", name, path=str(self.submission.authored_path))) from error
        seed = f"{self.seed} {process}"
        identity = messages.Identity(self.pid_for(seed), seed, "known" if self.check.predictable_random else seed)
        preemption = self.preemption if self.preemption and index in self.preemption.overlapping else None
        shared = tuple(position for position, each in enumerate(invocation.args) if isinstance(each, SharedList))
        self.notices.append(
            messages.Invoke(index, process, identity, invocation.kind, name, packed, preemption, shared)
        )

    def _pack_arguments(self, invocation: Invocation, call: int) -> messages.Packed:
        lent: list[object] = []

        def lend(value: object) -> Live:
            lent.append(value)
            return Live(len(lent) - 1)

        packed = pack((invocation.args, invocation.kwargs), lend)
        if lent:
            self.objects().send(~call, ("lent", *lent))
        return packed

    def objects(self) -> "Exchange":
        if self.exchange is None:
            from graders.judge.objects.exchange import Exchange  # most exercises need none of it

            self.exchange = self.submission.exchange = Exchange(self)
        return self.exchange

    def reopen(self) -> None:
        """Go on after the end, because the author's code uses a live object."""
        if not self.keeps_connections:
            self.hang_up()
        self.finished, self.keeps_connections = False, True

    def hang_up(self) -> None:
        while self.connections:
            number, connection = self.connections.popitem()
            connection.close()
            self.notices.append(messages.Ended(number, reset=False))

    def take_turn(self) -> None:
        message = self._exchange()
        for action in message.actions:
            perform(self, action)
        if self.exchange and any(type(action) is messages.Parcel for action in message.actions):
            self.exchange.callbacks.answer_all()  # No time passes: the author's code goes on at once.
        else:
            wait(self, message)

    def finish(self) -> None:
        self.finished = True

    def play(self) -> None:
        """Raises Violation if the run cannot come to its end."""
        try:
            while not self.finished:
                self.take_turn()
        except LimitReached as reached:
            self.run.prints = self.echoes.prints_before(reached.limit, self.run.prints)
            raise
        finally:
            self.file_attempts()
            self.run.elapsed = self.clock.seconds
            self.run.open_connections = len(self.connections)
            for index in self.active:
                self.run.calls[index].ended = self.clock.seconds
            if self.finished and not self.keeps_connections:
                for connection in self.connections.values():
                    connection.close()
            for moment in (mark.at for mark in self.run.marks if mark.kind == "cancel"):
                for attempt in self.run.attempts:
                    attempt.cancelled |= attempt.outcome == "timeout" and attempt.ended == moment

    def end_call(self, index: int, outcome: CallOutcome) -> None:
        call = self.run.calls[index]
        call.outcome, call.ended = outcome, self.clock.seconds
        self.active.pop(index)()

    def admit(self, connection: Connection, request: Request) -> None:
        connection.answer(request)
        self.crash_if_asked(request)

    def crash_if_asked(self, request: Request) -> None:
        if isinstance(request.step, NetworkFault) and request.step.kind == "crash":
            self.kill(request.call)

    def kill(self, call: int) -> None:
        """End a call's process on the spot. A later call starts a new one."""
        process = self.processes[call]
        self.notices.append(messages.Kill(process))
        self.restarts += 1
        for number, connection in list(self.connections.items()):
            if self.processes[connection.call] == process:
                connection.attempt = None  # it did not time out: it is left "waiting"
                self.connections.pop(number).close()
        for index in [index for index in self.active if self.processes[index] == process]:
            self.end_call(index, "killed")

    def ask(self, action: messages.Ask | messages.Query) -> None:
        raise Violation(endings.NoService(), line=action.line)

    def let_in(self, outsider: Outsider, then: Callable[[], None]) -> None:
        raise NotImplementedError  # Only a stage with a database is asked to.

    def step(self) -> bool:
        """Take one held-back step, if there is any."""
        return False

    def is_calm(self) -> bool:
        """Nothing is due. An open attempt counts too, or this would tell the code whether a reply is coming."""
        return self.clock.next_event is None and not any(each.attempt for each in self.connections.values())

    def _exchange(self) -> messages.Yield:
        notices, self.notices = self.notices, []
        turn = messages.Turn(self.clock.now, notices, self.server.accepting, self.is_calm())
        message: messages.Yield | messages.Echo = self.submission.child.exchange(turn, _yields)
        while isinstance(message, messages.Echo):
            self.echoes.add(message)
            message = self.submission.child.exchange(None, _yields)
        self.echoes.end_turn()
        self.submission.threads = message.threads
        return message

    def caller(self, action: messages.LookUp | messages.Connect | messages.Send | messages.Ask) -> int:
        """A pool's thread may outlive the call that started it, so the sandbox's word is only a hint."""
        return action.call if action.call in self.active else max(self.active, default=len(self.run.calls) - 1)

    def connect(self, action: messages.Connect | messages.LookUp) -> None:
        assumed = isinstance(action, messages.Connect) and action.assumed
        if action.connection in self.connections or (assumed and not self.server.accepting):
            raise LimitReached("garbage")
        if self.submission.entry and self.caller(action) in self.loading:
            raise Unloadable(endings.RequestAtImport(action.line), line=action.line)
        kind = Connection if isinstance(action, messages.Connect) else Lookup
        opened = self.connections[action.connection] = kind(self.server, action.host, self.caller(action), action.line)
        if isinstance(opened, Connection) and not assumed and (opened.accepted or opened.refused):
            self.notices.append(messages.Connected(action.connection, opened.refused, opened.room))
        self.count_requests(action.line)

    def count_requests(self, line: int | None) -> None:
        attempts, most = self.run.attempts, self.check.max_requests
        if len(attempts) > most or self.server.connections > most + 1 or len(self.connections) > 2 * most + 2:
            del attempts[most:]
            answered = [attempt for attempt in attempts if attempt.outcome != "waiting"]
            raise Violation(
                endings.RequestFlood(most, answered[-1].met if answered else None), self.clock.seconds, line
            )

    def count_wait(self) -> None:
        self.waits += 1
        if self.waits > limits.WAITS:
            raise LimitReached("waits")

    def waiting_line(self) -> int | None:
        self.notices.append(messages.Where())
        return next((action.line for action in self._exchange().actions if isinstance(action, messages.Waiting)), None)

    def file_attempts(self) -> None:
        for attempt in self.run.attempts[self.filed :]:
            self.run.calls[attempt.call].attempts.append(attempt)
        self.filed = len(self.run.attempts)
