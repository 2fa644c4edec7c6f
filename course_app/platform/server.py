"""The production web server: Waitress, with a stop that finishes what it has begun.

No thread ever waits for a client. One loop reads each request whole before it gets a thread, and sends what the
thread has written for as long as that takes.
"""

import logging
import resource
import signal
import socket
import sys
import threading
import time
from typing import Any

from flask import Flask
from waitress import wasyncore
from waitress.adjustments import Adjustments
from waitress.server import TcpWSGIServer
from waitress.task import ThreadedTaskDispatcher

from course_app.platform.connections import MAX_BODY_BYTES, ClientConnection, make_room

# Requests that wait (for verdicts, runs and the tutor) have caps of their own, which together leave threads to spare.
THREADS = 64
GET_THREADS = 16
PIPELINE_THREADS = 2
CONNECTIONS = 4096
ACCEPTED_AT_A_TIME = 64
SWEEP_SECONDS = 0.25


def listen(host: str, port: int) -> socket.socket:
    family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)[0]
    return socket.create_server(address, family=family, backlog=CONNECTIONS)


class ThreadPools(ThreadedTaskDispatcher):
    """Separate threads for GET requests, pipelined requests and the rest, so that no page queues behind the others."""

    def __init__(self) -> None:
        super().__init__()
        self._gets, self._pipelined, self._others = map(_thread_pool, (GET_THREADS, PIPELINE_THREADS, THREADS))
        self._paused: set[Any] = set()

    def add_task(self, connection: Any) -> None:
        if connection.has_pipelined:
            self._paused.add(connection)
        elif getattr(connection.requests[0], "command", None) == "GET":  # A malformed request has no method.
            self._gets.add_task(connection)
        else:
            self._others.add_task(connection)

    def resume_pipelines(self) -> None:
        """A pipelined request starts only when the reply before it has been sent."""
        for connection in list(self._paused):
            if not connection.total_outbufs_len:
                self._paused.remove(connection)
                self._pipelined.add_task(connection)


class Listener(TcpWSGIServer):
    channel_class = ClientConnection
    active_channels: Any

    def handle_accept(self) -> None:
        """Waitress accepts one connection in each pass of its loop, and with thousands open a pass is slow."""
        for _ in range(ACCEPTED_AT_A_TIME):
            before = len(self.active_channels)
            super().handle_accept()
            if len(self.active_channels) == before:
                return


class WebServer:
    def __init__(self, app: Flask, listener: socket.socket) -> None:
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # It warns of every request that has to wait.
        self.stopping = threading.Event()
        self._sockets: dict[int, Any] = {}
        self._pools = ThreadPools()
        self._next_sweep = 0.0
        limit = _allow_connections()
        self._kept_connections = limit * 3 // 4  # The rest are for the clients that arrive before the next sweep.
        adjustments = Adjustments(
            backlog=CONNECTIONS,
            connection_limit=limit,
            max_request_body_size=MAX_BODY_BYTES,
            outbuf_high_watermark=sys.maxsize,  # Above this, a thread would wait for its client to read.
            clear_untrusted_proxy_headers=False,  # RETRYLAB_PROXIES decides what to believe.
            ident="",
        )
        address: Any = (listener.family, listener.type, listener.proto, listener.getsockname())
        self._server: Any = Listener(
            app, self._sockets, True, listener, self._pools, adjustments, sockinfo=address, bind_socket=False
        )
        for name in (signal.SIGTERM, signal.SIGINT):
            signal.signal(name, self._begin_to_stop)

    def serve_until_signal(self) -> None:
        while not self.stopping.is_set():
            self._poll(SWEEP_SECONDS)

    def drain(self, seconds: float) -> None:
        """Refuse new connections, and answer the requests that have begun to arrive."""
        self._server.del_channel()
        self._server.socket.close()
        deadline = time.monotonic() + seconds
        self._poll(0)
        while time.monotonic() < deadline and self._server.active_channels:
            for connection in self._server.active_channels.values():
                if not (connection.requests or connection.request or connection.total_outbufs_len):
                    connection.will_close = True
            self._poll(0.1)

    def _poll(self, seconds: float) -> None:
        wasyncore.loop(timeout=seconds, use_poll=True, map=self._sockets, count=1)
        self._pools.resume_pipelines()
        if time.monotonic() >= self._next_sweep:
            make_room(list(self._server.active_channels.values()), self._kept_connections)
            self._next_sweep = time.monotonic() + SWEEP_SECONDS

    def _begin_to_stop(self, number: int, _frame: object) -> None:
        signal.signal(number, signal.SIG_DFL)  # A second signal ends us at once, which loses nothing either.
        self.stopping.set()
        self._server.pull_trigger()


def _thread_pool(threads: int) -> ThreadedTaskDispatcher:
    pool = ThreadedTaskDispatcher()
    pool.set_thread_count(threads)
    return pool


def _allow_connections() -> int:
    """Raise the limit on open files as far as we may, and say how many connections it leaves room for."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    files = 2 * CONNECTIONS if hard == resource.RLIM_INFINITY else min(2 * CONNECTIONS, hard)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, files), hard))
    return files // 2
