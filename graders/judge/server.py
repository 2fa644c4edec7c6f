"""The fake server. It does no I/O, so the simulator and a real port can both play the same scenario."""

from collections import deque
from collections.abc import Callable, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Literal

import h11

from graders.authoring.authored import authored
from graders.authoring.record import Request
from graders.judge import responses
from graders.judge.clock import Clock
from graders.judge.reader import Parsed, RequestReader
from graders.model.defects import Misuse
from graders.model.errors import AuthorError
from graders.model.events import AttemptOutcome
from graders.steps import NetworkFault, Reply, Responder, Scenario, Step, reply

NO_SERVER = reply(404, body="This scenario has no server.")
BAD_REQUEST = reply(400, body="The request is not valid HTTP/1.1.", keep_alive=False)
KEPT_RESPONSE_BYTES = 4096

# Bytes or the connection's end, with the attempt that they belong to and how they conclude it.
Piece = tuple[bytes | Literal["close", "reset"], Request | None, AttemptOutcome | None]


class FakeServer:
    def __init__(self, scenario: Scenario | None, clock: Clock, path: Path) -> None:
        self.clock, self.path = clock, path
        scenario = NO_SERVER if scenario is None else scenario
        script = list(scenario) if isinstance(scenario, Sequence) else [scenario]
        if not script or not all(isinstance(entry, Step) or callable(entry) for entry in script):
            raise AuthorError(Misuse("bad_server", path=str(path)))
        if not all(isinstance(entry, Step) for entry in script):
            with authored(path):
                script = deepcopy(script)
        self.state = script if isinstance(scenario, Sequence) else script[0]
        self.script: deque[Step | Responder] = deque(script)
        self.attempts: list[Request] = []
        self.connections = 0
        # Lets a race hold a request back until it is that caller's turn.
        self.admit: Callable[[Connection, Request], None] = Connection.answer

    @property
    def outage(self) -> NetworkFault | None:
        """The next step, if it keeps clients from connecting."""
        step = self.script[0]
        return step if isinstance(step, NetworkFault) and step.before_connecting else None

    def take_step(self, request: Request) -> Step:
        entry = self.script.popleft() if len(self.script) > 1 else self.script[0]
        if isinstance(entry, Step):
            return entry
        with authored(self.path):
            step = entry(request)
            if not isinstance(step, Step):
                raise TypeError(f"the server returned {step!r}. Return a step, such as reply(200)")
        return step

    def record(self, connection: "Connection") -> Request:
        now = self.clock.seconds
        attempt = Request(len(self.attempts) + 1, now, now, connection.number, call=connection.call)
        attempt.line = connection.line
        self.attempts.append(attempt)
        return attempt


class Connection:
    def __init__(self, server: FakeServer, call: int = 0, line: int | None = None) -> None:
        server.connections += 1
        self.server, self.number, self.call, self.line = server, server.connections, call, line
        self.outbox: deque[Piece] = deque()
        self.attempt: Request | None = None  # the one whose answer the client still awaits
        self._quiet_since = server.clock.seconds
        self.listening = True
        self.closed = False
        self._reader = RequestReader()
        self._asked_to_close = False
        self._retry_after: tuple[float, bool] | None = None
        self._answered_at = 0.0
        self.outage = server.outage
        if self.outage:
            self.listening = False
            self.attempt = server.record(self)
            self.attempt.step = server.take_step(self.attempt)
            if self.outage.kind == "refuse":
                self.attempt.outcome, self.attempt = "refused", None

    def receive(self, data: bytes) -> None:
        if not self.listening or not data:
            return
        try:
            if parsed := self._reader.feed(data):
                self._begin_attempt(parsed)
        except h11.RemoteProtocolError:
            self.attempt = self.server.record(self)
            self.attempt.method, self.attempt.body = "?", data
            self.listening = False
            self._reply(BAD_REQUEST, self.attempt)

    def answer(self, request: Request) -> None:
        step = request.step = self.server.take_step(request)
        if isinstance(step, Reply):
            self.server.clock.after(step.after, lambda: self._reply(step, request))
        elif isinstance(step, NetworkFault) and step.kind in ("reset", "refuse", "hang_up"):
            piece: Piece = ("close", request, "closed") if step.kind == "hang_up" else ("reset", request, "reset")
            self.server.clock.after(step.after, lambda: self.outbox.append(piece))

    def deliver(self) -> bytes | Literal["close", "reset"]:
        """Hand the client the next piece. Only now does it count as heard."""
        content, attempt, outcome = self.outbox.popleft()
        self._quiet_since = self.server.clock.seconds
        if attempt:
            attempt.ended = self.server.clock.seconds
            if isinstance(content, bytes):
                self._hear(attempt, content)
            if outcome:
                attempt.outcome, self.attempt = outcome, None
        if outcome == "response" and not self.closed:
            self._reader, self.listening = RequestReader(), not self.outbox
        return content

    def still_awaited(self) -> None:
        """The client is listening here, whether it blocks or polls."""
        if attempt := self.attempt:
            attempt.ended = self.server.clock.seconds
            attempt.longest_silence = max(attempt.longest_silence, round(attempt.ended - self._quiet_since, 9))

    def close(self) -> None:
        self.closed, self.listening = True, False
        if self.attempt:
            # A client may hang up as soon as it has seen the status.
            content = self.attempt.status and self.attempt.ended == self._quiet_since
            self.attempt.outcome = "response" if content else "timeout"
            self.attempt = None

    def _begin_attempt(self, parsed: Parsed) -> None:
        self.listening, self._asked_to_close = False, parsed.asks_to_close
        self._quiet_since = self.server.clock.seconds
        request = self.attempt = self.server.record(self)
        request.method, request.target = parsed.method, parsed.target
        request.fields, request.body = parsed.fields, parsed.body
        self.server.admit(self, request)

    def _hear(self, attempt: Request, content: bytes) -> None:
        attempt.response += content[: max(0, KEPT_RESPONSE_BYTES - len(attempt.response))]
        if attempt.status is None and b"\r\n\r\n" in attempt.response:
            attempt.status = int(attempt.response[9:12])
        if attempt.status and self._retry_after:
            seconds, is_date = self._retry_after
            attempt.retry_after_is_date = is_date
            attempt.retry_after = round(max(0, seconds - is_date * (attempt.ended - self._answered_at)), 6)

    def _reply(self, reply: Reply, request: Request) -> None:
        clock = self.server.clock
        # A server that is about to be unreachable keeps no connection alive.
        closing = not reply.keep_alive or self.server.outage is not None or self._asked_to_close
        head, body = responses.encode(reply, request.method, clock.wall, closing)
        self._retry_after, self._answered_at = responses.retry_not_before(reply, clock.wall), clock.seconds
        message = head + body
        first = len(message) if not reply.drip_every else reply.drip_size if reply.drip_headers else len(head)

        def send(start: int, end: int) -> None:
            if self.closed:
                return
            last = end >= len(message)
            self.outbox.append((message[start:end], request, "response" if last and complete else None))
            if not last:
                clock.after(reply.drip_every, lambda: send(end, end + reply.drip_size))
            elif reply.ending == "close" or reply.ending == "reset":
                self.outbox.append((reply.ending, request, "cut"))
            elif closing and complete:
                self.outbox.append(("close", None, None))

        complete = reply.ending == "complete"
        send(0, first)
