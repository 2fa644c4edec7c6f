"""The server's end of something that a client waits on: a connection, or the lookup of a name."""

from collections import deque
from typing import Literal

from graders.authoring.record import Request
from graders.judge.server import FakeServer
from graders.model.kinds import AttemptOutcome
from graders.steps import NetworkFault, SlowDns
from graders.wire import handshake

Content = bytes | Literal["close", "reset"]
# Bytes or the connection's end, with the attempt that they belong to and how they conclude it.
Piece = tuple[Content, Request | None, AttemptOutcome | None]


class Endpoint:
    def __init__(self, server: FakeServer, host: str, call: int, line: int | None) -> None:
        self.server, self.host, self.call, self.line = server, host, call, line
        self.queue = server.queue_for(host)
        self.outbox: deque[Piece] = deque()
        self.attempt: Request | None = None  # the one whose answer the client still awaits
        self.closed = False
        self._quiet_since = server.clock.seconds

    def receive(self, data: bytes) -> None:
        """Bytes from the client."""

    def deliver(self) -> Content:
        """Hand the client the next piece. Only now does it count as heard."""
        content, attempt, outcome = self.outbox.popleft()
        self._quiet_since = self.server.clock.seconds
        if attempt:
            attempt.ended = self._quiet_since
            if outcome:
                attempt.outcome, self.attempt = outcome, None
        return content

    def still_awaited(self) -> None:
        """The client is listening here, whether it blocks or polls."""
        if self.attempt:
            self.attempt.ended = self.server.clock.seconds

    def close(self) -> None:
        self.closed = True
        if self.attempt:
            self.attempt.outcome, self.attempt = self._abandoned(self.attempt), None

    def _abandoned(self, attempt: Request) -> AttemptOutcome:
        return "timeout"


class Lookup(Endpoint):
    """Begins an attempt only if it fails or is slow. No socket timeout can end it, so its wait is not a silence."""

    def __init__(self, server: FakeServer, host: str, call: int, line: int | None) -> None:
        super().__init__(server, host, call, line)
        # A client may look a name up again before it connects, and that answer is still in the resolver's cache.
        cached = any((attempt.host, attempt.call) == (host, call) for attempt, _ in server.looked_up)
        match step := None if cached else self.queue.outage:
            case SlowDns():
                self._answer_after(step.seconds, handshake.NAME_FOUND, None)
            case NetworkFault("dns_failure"):
                answer = handshake.TRY_AGAIN if step.temporary else handshake.NAME_UNKNOWN
                self._answer_after(step.after, answer, "unresolved")
            case _:
                self.outbox.append((handshake.NAME_FOUND, None, None))

    def deliver(self) -> Content:
        content = super().deliver()
        if self.attempt and isinstance(self.attempt.step, SlowDns):
            self.server.looked_up.append((self.attempt, self.attempt.step.then))
            self.attempt = None
        return content

    def _answer_after(self, seconds: float, answer: bytes, outcome: AttemptOutcome | None) -> None:
        attempt = self.attempt = self.server.record(self.host, 0, self.call, self.line)
        attempt.step, attempt.held_at = self.queue.outage, "lookup"
        self.queue.take()
        self.server.clock.after(seconds, lambda: self.outbox.append((answer, attempt, outcome)))
