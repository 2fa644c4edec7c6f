"""No client can keep the web server from answering others, however it sends or reads."""

import socket
import sys
from contextlib import ExitStack, suppress

import httpx
import pytest

from course_app.platform.server import GET_THREADS, THREADS
from tests.fixtures.processes import Service

CONNECTIONS = 200
SERVER = f"""
import itertools, sys, threading, flask
from course_app.platform import connections, server
server.CONNECTIONS, connections.BUFFER_BUDGET_BYTES = {CONNECTIONS}, 64 << 20
exec(sys.argv[2])
app, served = flask.Flask("test"), itertools.count(1)
app.get("/", endpoint="page")(lambda: "A page")
app.get("/echo/<text>", endpoint="echo")(lambda text: f"<{{text}}>" + "." * 1_000_000)
app.get("/large", endpoint="large")(lambda: next(served) and bytes(1 << 20))
app.get("/download", endpoint="download")(lambda: flask.Response(bytes(1 << 20) for _ in range(24)))
app.get("/served", endpoint="served")(lambda: str(next(served)))
app.post("/", endpoint="stuck")(threading.Event().wait)
server.WebServer(app, server.listen("127.0.0.1", int(sys.argv[1]))).serve_until_signal()
"""


def get(path):
    return f"GET {path} HTTP/1.1\r\nHost: a\r\n\r\n".encode()


class Server(Service):
    def __init__(self, folder, setup, stack):
        super().__init__(folder)
        self.setup, self.stack = setup, stack

    def command(self):
        return [sys.executable, "-c", SERVER, str(self.port), self.setup]

    def send(self, data, source="127.0.0.1"):
        connection = self.stack.enter_context(socket.create_connection(("127.0.0.1", self.port), 60, (source, 0)))
        with suppress(ConnectionError):
            connection.sendall(data)
        return connection

    def text(self, path):
        return httpx.get(f"http://127.0.0.1:{self.port}{path}", timeout=60, trust_env=False).text


@pytest.fixture
def server(request, tmp_path):
    with ExitStack() as stack, Server(tmp_path, getattr(request, "param", ""), stack) as server:
        yield server
        assert "Traceback" not in server.log


def read_to_the_end(connection):
    data = bytearray()
    with suppress(ConnectionResetError):
        while block := connection.recv(1 << 20):
            data += block
    return bytes(data)


def test_pages_are_served_past_stuck_writes_and_nonsense(server):
    for nonsense in (b"nonsense", b"GET http://[/ HTTP/1.1", b"GET / HTTP/1.1\r\nContent-Length: " + b"9" * 5000):
        assert b" 400 " in server.send(nonsense + b"\r\n\r\n").recv(100)
    for _ in range(THREADS + 1):
        server.send(b"POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 0\r\n\r\n")
    assert server.text("/") == "A page"


@pytest.mark.parametrize("requests", [get("/large") * 200, get("/download")], ids=["pipelined", "one download"])
def test_clients_that_never_read_hold_no_thread_and_cause_little_work(server, requests):
    for connection in [server.send(requests) for _ in range(GET_THREADS + 1)]:
        with suppress(ConnectionResetError):
            connection.recv(1)
    assert server.text("/") == "A page"
    assert int(server.text("/served")) < 20 * GET_THREADS


@pytest.mark.parametrize(
    "start",
    [b"", b"GET / HTTP/1.1\r\nHo", b"POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\n1", get("/")],
    ids=["silent", "half a head", "half a body", "idle after a reply"],
)
def test_more_slow_clients_than_there_is_room_for_push_out_only_each_other(server, start):
    bystander = server.send(b"GET / HT", source="127.0.0.2")
    for _ in range(CONNECTIONS + 50):
        server.send(start)
    assert server.text("/") == "A page"
    bystander.sendall(b"TP/1.0\r\n\r\n")
    assert read_to_the_end(bystander).endswith(b"A page")


def test_unfinished_uploads_cannot_fill_the_memory_or_the_disk(server):
    upload = b"POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 30000000\r\n\r\n" + bytes(25_000_000)
    oldest, *_ = [server.send(upload) for _ in range(3)]
    assert read_to_the_end(oldest) == b""


@pytest.mark.parametrize("server", ["connections.IDLE_SECONDS = 0.5"], indirect=True)
def test_an_idle_connection_is_closed(server):
    assert read_to_the_end(server.send(b"GET")) == b""


def test_pipelined_requests_are_all_answered_in_order(server):
    replies = read_to_the_end(server.send(b"".join(get(f"/echo/{n}") for n in range(20)) + b"GET / HTTP/1.0\r\n\r\n"))
    places = [replies.index(b"<%d>" % number) for number in range(20)]
    assert places == sorted(places)
    assert replies.endswith(b"A page")
