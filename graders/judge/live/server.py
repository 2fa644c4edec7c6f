"""The loop that joins real sockets and the real clock to the fake server."""

import select
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from graders.authoring.record import Request
from graders.judge.clock import Clock
from graders.judge.connection import Connection
from graders.judge.live.certificates import Certificates
from graders.judge.live.peer import Peer
from graders.judge.live.port import LOOPBACK, Port
from graders.judge.server import OTHER_HOSTS, FakeServer
from graders.protocol import HOST, SECOND
from graders.steps import NetworkFault, Scenario, SlowDns

LONGEST_NAP = 0.05


class Outage(NamedTuple):
    host: str
    step: NetworkFault | None  # None when the outage ends


class LiveServer:
    """A port for each host, from `port` on.

    A server cannot see the attempts that it keeps out, so here such a step lasts `outage_seconds`.
    """

    def __init__(self, scenario: Scenario | None, path: Path, *, port: int = 0, outage_seconds: float = 5) -> None:
        self.clock, self.started = Clock(time.time_ns()), time.monotonic_ns()
        self.fake = FakeServer(scenario, self.clock, path)
        self.outage_seconds = outage_seconds
        self.ports = [
            Port(host, queue, port and port + index) for index, (host, queue) in enumerate(self.fake.queues.items())
        ]
        self.port = self.ports[0].number
        self.certificates = Certificates({LOOPBACK, "localhost", HOST, *self.fake.queues} - {OTHER_HOSTS})
        self.peers: list[Peer] = []
        self.stopping = False

    def serve(self, announce: Callable[[Request | Outage], None] = lambda event: None) -> None:
        """Until `stopping` is set. Announces each attempt once it has a request or an end, and each outage."""
        untold: list[Request] = []
        seen = 0
        for port in self.ports:
            if port.outage:
                announce(Outage(port.host, port.outage))
        try:
            while not self.stopping:
                self._listen()
                untold += self.fake.attempts[seen:]
                seen = len(self.fake.attempts)
                for attempt in [each for each in untold if each.method or each.outcome != "waiting"]:
                    untold.remove(attempt)
                    announce(attempt)
                # Before any answer goes out, since the client may come straight back.
                for port in self.ports:
                    if port.due_outage is not port.outage:
                        port.follow_queue()
                        announce(Outage(port.host, port.outage))
                for peer in self.peers:
                    peer.write()
                self.peers = [peer for peer in self.peers if not peer.connection.closed]
                for port in self.ports:
                    self._time_the_outage(port)
        finally:
            for port in self.ports:
                port.close()
            for peer in self.peers:
                peer.close()

    def _listen(self) -> None:
        due = self.clock.next_event
        nap = LONGEST_NAP if due is None else min(LONGEST_NAP, max(0, due - self._elapsed()) / SECOND)
        listeners = {port.sockets[0]: port for port in self.ports if not port.outage}
        watched: list[Peer | socket.socket] = [*(peer for peer in self.peers if not peer.held), *listeners]
        readable, _, _ = select.select(watched, [], [], nap)
        self.clock.advance(self._elapsed())
        for each in readable:
            if isinstance(each, Peer):
                each.read()
            elif not listeners[each].due_outage:
                with suppress(ConnectionError):
                    self._accept(listeners[each])

    def _accept(self, port: Port) -> None:
        line, step = port.sockets[0].accept()[0], port.queue.outage
        host = HOST if port.host == OTHER_HOSTS and HOST not in self.fake.queues else port.host
        self.peers.append(peer := Peer(line, Connection(self.fake, host), self.certificates))
        if isinstance(step, SlowDns):
            peer.held = True
            self.clock.after(step.seconds, peer.release)

    def _time_the_outage(self, port: Port) -> None:
        """It counts from when the client is free to try again. As the last step, it never ends."""
        busy = any(peer.connection.attempt for peer in self.peers if peer.connection.queue is port.queue)
        if port.outage and not port.outage_is_timed and not busy and len(port.queue.entries) > 1:
            port.outage_is_timed = True
            self.clock.after(self.outage_seconds, port.end_outage)

    def _elapsed(self) -> int:
        return time.monotonic_ns() - self.started
