"""The real port of one host, which can refuse connections or leave them unanswered."""

import socket

from graders.judge.server import Queue
from graders.steps import NetworkFault, SlowDns

LOOPBACK = "127.0.0.1"


class Port:
    def __init__(self, host: str, queue: Queue, number: int) -> None:
        self.host, self.queue, self.number = host, queue, number
        self.sockets: list[socket.socket] = []  # the listener, and whatever fills its backlog
        self.outage: NetworkFault | None = None
        self.outage_is_timed = False
        self.follow_queue()

    @property
    def due_outage(self) -> NetworkFault | None:
        """The next step, if it keeps clients from connecting. A port cannot fail a lookup, so it refuses instead."""
        step = self.queue.outage
        entry = step.then if isinstance(step, SlowDns) else step
        keeps_out = isinstance(entry, NetworkFault) and entry.kind in ("dns_failure", "refuse", "stall_connect")
        return entry if keeps_out and isinstance(entry, NetworkFault) else None

    def follow_queue(self) -> None:
        self.close()
        listener = socket.socket()
        self.sockets, self.outage = [listener], self.due_outage
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((LOOPBACK, self.number))
        self.number = listener.getsockname()[1]
        if self.outage is None:
            listener.listen()
        elif self.outage.kind == "stall_connect":
            # With its backlog full, the kernel ignores further attempts to connect.
            listener.listen(0)
            self.sockets.append(socket.create_connection((LOOPBACK, self.number)))

    def end_outage(self) -> None:
        self.queue.take()
        self.outage_is_timed = False

    def close(self) -> None:
        for each in self.sockets:
            each.close()
