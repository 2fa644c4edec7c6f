"""Plays a scenario on a real loopback port, in real time, through the same fake server as the simulator."""

import select
import socket
import struct
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from graders.authoring.record import Request
from graders.judge.clock import Clock
from graders.judge.server import Connection, FakeServer
from graders.protocol import SECOND
from graders.steps import NetworkFault, Scenario

LOOPBACK = "127.0.0.1"
LONGEST_NAP = 0.05


class LiveServer:
    """A server cannot see the attempts that it keeps out, so here such a step lasts `outage_seconds`."""

    def __init__(self, scenario: Scenario | None, path: Path, *, port: int = 0, outage_seconds: float = 5) -> None:
        self.clock, self.started = Clock(time.time_ns()), time.monotonic_ns()
        self.fake = FakeServer(scenario, self.clock, path)
        self.port, self.outage_seconds = port, outage_seconds
        self.connections: dict[socket.socket, Connection] = {}
        self.door: list[socket.socket] = []  # the listener, and whatever fills its backlog
        self.outage: NetworkFault | None = None
        self.outage_is_timed = False
        self.stopping = False
        self._set_door(self.fake.outage)

    def serve(self, announce: Callable[[Request | NetworkFault | None], None] = lambda event: None) -> None:
        """Until `stopping` is set. Announces each request, each outage, and None at an outage's end."""
        told = 0
        if self.outage:
            announce(self.outage)
        try:
            while not self.stopping:
                self._listen()
                for request in self.fake.attempts[told:]:
                    announce(request)
                told = len(self.fake.attempts)
                # Before any answer goes out, since the client may come straight back.
                if self.fake.outage is not self.outage:
                    self._set_door(self.fake.outage)
                    announce(self.outage)
                self._answer()
                self._time_the_outage()
        finally:
            for each in (*self.door, *self.connections):
                each.close()

    def _listen(self) -> None:
        due = self.clock.next_event
        nap = LONGEST_NAP if due is None else min(LONGEST_NAP, max(0, due - self._elapsed()) / SECOND)
        readable, _, _ = select.select([*self.connections, *([] if self.outage else self.door)], [], [], nap)
        self.clock.advance(self._elapsed())
        for peer in readable:
            data = b""
            with suppress(ConnectionError):
                if peer not in self.connections:
                    if not self.fake.outage:
                        self.connections[peer.accept()[0]] = Connection(self.fake)
                    continue
                data = peer.recv(65536)
            if data:
                self.connections[peer].receive(data)
            elif peer in self.connections:
                self._hang_up(peer)

    def _answer(self) -> None:
        for peer, connection in list(self.connections.items()):
            while connection.outbox and not connection.closed:
                piece = connection.deliver()
                if isinstance(piece, bytes):
                    with suppress(ConnectionError):
                        peer.sendall(piece)
                    continue
                if piece == "reset":
                    time.sleep(LONGEST_NAP)  # a reset can overtake bytes that the client has yet to read
                    peer.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
                self._hang_up(peer)

    def _time_the_outage(self) -> None:
        """It counts from when the client is free to try again. As the last step, it never ends."""
        busy = any(connection.attempt for connection in self.connections.values())
        if self.outage and not self.outage_is_timed and not busy and len(self.fake.script) > 1:
            self.outage_is_timed = True
            self.clock.after(self.outage_seconds, self._end_outage)

    def _end_outage(self) -> None:
        self.fake.script.popleft()
        self.outage_is_timed = False

    def _set_door(self, outage: NetworkFault | None) -> None:
        for each in self.door:
            each.close()
        listener = socket.socket()
        self.door, self.outage = [listener], outage
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((LOOPBACK, self.port))
        self.port = listener.getsockname()[1]
        if outage is None:
            listener.listen()
        elif outage.kind == "stall_connect":
            # With its backlog full, the kernel ignores further attempts to connect.
            listener.listen(0)
            self.door.append(socket.create_connection((LOOPBACK, self.port)))

    def _hang_up(self, peer: socket.socket) -> None:
        self.connections.pop(peer).close()
        peer.close()

    def _elapsed(self) -> int:
        return time.monotonic_ns() - self.started
