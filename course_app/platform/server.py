"""The production web server: Waitress, with a stop that finishes what it has begun.

Waitress reads a whole request before giving it a thread, so slow or idle clients cost no threads.
"""

import logging
import resource
import signal
import socket
import threading
import time
from typing import Any

from flask import Flask
from waitress import wasyncore
from waitress.server import create_server
from waitress.task import ThreadedTaskDispatcher

# Requests that wait (for verdicts, runs and the tutor) have caps of their own, which together leave threads to spare.
THREADS = 64
READING_THREADS = 16
CONNECTIONS = 4096
# Far above the app's own limit, so that a body which is merely too large gets the app's plain message.
MAX_BODY_BYTES = 32 << 20


def listen(host: str, port: int) -> socket.socket:
    family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)[0]
    return socket.create_server(address, family=family, backlog=CONNECTIONS)


class TwoLanes(ThreadedTaskDispatcher):
    """Gives GET requests threads of their own, so that no page queues behind a rush of submissions or sign-ins."""

    def __init__(self, others: ThreadedTaskDispatcher) -> None:
        super().__init__()
        self._others = others
        self.set_thread_count(READING_THREADS)

    def add_task(self, channel: Any) -> None:
        if getattr(channel.requests[0], "command", None) == "GET":  # A malformed request has no method.
            super().add_task(channel)
        else:
            self._others.add_task(channel)


class WebServer:
    def __init__(self, app: Flask, listener: socket.socket) -> None:
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # It warns of every request that has to wait.
        self.stopping = threading.Event()
        self._sockets: dict[int, Any] = {}
        self._server: Any = create_server(
            app,
            map=self._sockets,
            sockets=[listener],
            threads=THREADS,
            backlog=CONNECTIONS,
            connection_limit=_allow_connections(),
            asyncore_use_poll=True,
            max_request_body_size=MAX_BODY_BYTES,
            clear_untrusted_proxy_headers=False,  # RETRYLAB_PROXIES decides what to believe.
            ident="",
        )
        self._server.task_dispatcher = TwoLanes(self._server.task_dispatcher)
        for name in (signal.SIGTERM, signal.SIGINT):
            signal.signal(name, self._begin_to_stop)

    def serve_until_signal(self) -> None:
        while not self.stopping.is_set():
            self._turn(1)

    def drain(self, seconds: float) -> None:
        """Refuse new connections, and answer the requests that have begun to arrive."""
        self._server.del_channel()
        self._server.socket.close()
        deadline = time.monotonic() + seconds
        self._turn(0)
        while time.monotonic() < deadline and self._close_idle_connections():
            self._turn(0.1)

    def _close_idle_connections(self) -> bool:
        """True while any connection is left."""
        for channel in self._server.active_channels.values():
            if not (channel.requests or channel.request or channel.total_outbufs_len):
                channel.will_close = True
        return bool(self._server.active_channels)

    def _turn(self, seconds: float) -> None:
        wasyncore.loop(timeout=seconds, use_poll=True, map=self._sockets, count=1)

    def _begin_to_stop(self, number: int, _frame: object) -> None:
        signal.signal(number, signal.SIG_DFL)  # A second signal ends us at once, which loses nothing either.
        self.stopping.set()
        self._server.pull_trigger()


def _allow_connections() -> int:
    """Raise the limit on open files as far as we may, and say how many connections it leaves room for."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    files = 2 * CONNECTIONS if hard == resource.RLIM_INFINITY else min(2 * CONNECTIONS, hard)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, files), hard))
    return files // 2
