"""One connection to the fake server: it reads requests and plays the step that each one meets."""

import h11

from graders.authoring.record import Request
from graders.judge import responses
from graders.judge.endpoint import Content, Endpoint, Piece
from graders.judge.reader import Parsed, RequestReader
from graders.judge.server import FakeServer
from graders.model.kinds import AttemptOutcome
from graders.protocol import HOST
from graders.steps import BadCertificate, Entry, NetworkFault, Reply, SlowDns, Step, hang_up, reply
from graders.wire import handshake

BAD_REQUEST = reply(400, body="The request is not valid HTTP/1.1.", keep_alive=False)
KEPT_RESPONSE_BYTES = 4096
BUFFERED_BYTES = 65_536  # A client can write this much to a server that does not read.
# A client that still has the address, or an open connection, gets past the lookup or the refusal but no further.
_UNREACHABLE = ("refuse", "dns_failure")
_ENDINGS: dict[str, tuple[Content, AttemptOutcome]] = {
    **dict.fromkeys(("reset", "stall_upload", *_UNREACHABLE), ("reset", "reset")),
    "hang_up": ("close", "closed"),
    "corrupt_record": (handshake.CORRUPT_RECORD, "corrupt"),
}


class Connection(Endpoint):
    def __init__(self, server: FakeServer, host: str = HOST, call: int = 0, line: int | None = None) -> None:
        super().__init__(server, host, call, line)
        server.connections += 1
        self.number = server.connections
        self.accepted = self.listening = True
        self.refused = False
        self.room: int | None = None  # how many more bytes it takes, if it is going to stop reading
        self.begun: Entry | None = None  # what the attempt meets, if it began before its request came
        self.dropped: NetworkFault | None = None  # what a request meets, now that the server has dropped this
        self._reader = RequestReader()
        self._latest: Request | None = None
        self._asked_to_close = False
        self._retry_after: tuple[float, bool] | None = None
        self._answered_at = 0.0
        if server.looked_up or self.queue.outage:
            self._begin_early()

    def receive(self, data: bytes) -> None:
        if not self.listening or not data:
            return
        if self.room is not None:
            self.room -= len(data)
        if data == handshake.HELLO and not self._latest:
            self._shake_hands()
            return
        try:
            if parsed := self._reader.feed(data):
                self._take_request(parsed)
            elif self.room is not None and self.room <= 0:
                self._stop_reading()
        except h11.RemoteProtocolError:
            request = self._attempt_with_request()
            request.method, request.body = "?", data
            self._reply(BAD_REQUEST, request)

    def answer(self, request: Request) -> None:
        entry, self.begun = self.dropped or self.begun or self.queue.take(), None
        step = request.step = self.server.step_for(request, entry)
        if isinstance(step, Reply):
            self.server.clock.after(step.after, lambda: self._reply(step, request))
        elif isinstance(step, NetworkFault) and step.kind in _ENDINGS:
            content, outcome = _ENDINGS[step.kind]
            ending: list[Piece] = [(content, request, outcome)]
            if isinstance(content, bytes):
                ending.append(("close", None, None))
            self.server.clock.after(step.after, lambda: self.outbox.extend(ending))

    def deliver(self) -> Content:
        content, attempt, outcome = self.outbox[0]
        super().deliver()
        if attempt and isinstance(content, bytes) and outcome != "corrupt":
            self._hear(attempt, content)
        if outcome == "response" and not self.closed:
            self._reader, self.listening = RequestReader(), not self.outbox or self.dropped is not None
        return content

    def still_awaited(self) -> None:
        if attempt := self.attempt:
            attempt.ended = self.server.clock.seconds
            attempt.longest_silence = max(attempt.longest_silence, round(attempt.ended - self._quiet_since, 9))

    def close(self) -> None:
        self.listening = False
        super().close()

    def _abandoned(self, attempt: Request) -> AttemptOutcome:
        if attempt.held_at == "handshake" and isinstance(attempt.step, BadCertificate):
            return "untrusted"
        if attempt.lost and attempt.step == hang_up():  # The client had heard the close, and so does not read.
            return "closed"
        # A client may hang up as soon as it has seen the status.
        return "response" if attempt.status and attempt.ended == self._quiet_since else "timeout"

    def _begin_early(self) -> None:
        waiting = self.server.looked_up
        if found := next((each for each in waiting if (each[0].host, each[0].call) == (self.host, self.call)), None):
            waiting.remove(found)
            attempt, entry = found
            attempt.connection, attempt.held_at = self.number, None
        elif self.queue.outage:
            attempt, entry = self.server.record(self.host, self.number, self.call, self.line), self.queue.take()
            entry = entry.then if isinstance(entry, SlowDns) else entry
        else:
            return
        self.attempt, self.begun = attempt, entry
        attempt.step = entry if isinstance(entry, Step) else attempt.step
        if isinstance(entry, NetworkFault) and entry.kind in (*_UNREACHABLE, "stall_connect"):
            self.accepted = self.listening = False
            if entry.kind in _UNREACHABLE:
                self.refused, attempt.outcome, self.attempt = True, "refused", None
        elif isinstance(entry, NetworkFault) and entry.kind == "stall_upload":
            self.room = BUFFERED_BYTES

    def _stop_reading(self) -> None:
        attempt = self._attempt_with_request()
        attempt.held_at = "upload"
        self.answer(attempt)

    def _shake_hands(self) -> None:
        if self.attempt:
            self.attempt.held_at = "handshake"
        if isinstance(self.begun, NetworkFault) and self.begun.kind == "stall_handshake":
            self.listening = False
        else:
            problem = self.begun.problem if isinstance(self.begun, BadCertificate) else None
            self.outbox.append((handshake.CERTIFICATES[problem], None, None))

    def _attempt_with_request(self) -> Request:
        request = self.attempt or self.server.record(self.host, self.number, self.call, self.line)
        self.attempt = self._latest = request
        request.line, request.held_at, request.lost = self.line, None, self.dropped is not None
        self.listening, self._quiet_since = False, self.server.clock.seconds
        return request

    def _take_request(self, parsed: Parsed) -> None:
        request, self._asked_to_close = self._attempt_with_request(), parsed.asks_to_close
        request.method, request.target = parsed.method, parsed.target
        request.fields, request.body = parsed.fields, parsed.body
        if self.dropped:
            self.outbox.clear()  # The close that the client has overlooked now ends this attempt.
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
        closing = not reply.keep_alive or self.queue.outage is not None or self._asked_to_close
        self._retry_after, self._answered_at = responses.retry_not_before(reply, clock.wall), clock.seconds
        parts = responses.parts(reply, request.method, clock.wall, closing)
        complete = reply.ending == "complete"

        def send(content: bytes) -> None:
            if self.closed:
                return
            following = next(parts, None)
            while following and not following[0]:
                content, following = content + following[1], next(parts, None)
            self.outbox.append((content, request, "response" if complete and not following else None))
            if following:
                clock.after(following[0], lambda: send(following[1]))
            elif reply.ending == "close" or reply.ending == "reset":
                self.outbox.append((reply.ending, request, "cut"))
            elif closing and complete:
                self.outbox.append(("close", None, None))
            elif reply.idle and complete:
                clock.after(reply.idle.after, lambda: self._drop(reply, request))

        send(next(parts)[1])

    def _drop(self, reply: Reply, answered: Request) -> None:
        if reply.idle and self._latest is answered:
            self.dropped = NetworkFault("hang_up" if reply.idle.how == "close" else reply.idle.how)
            if reply.idle.how == "close":
                self.outbox.append(("close", None, None))
