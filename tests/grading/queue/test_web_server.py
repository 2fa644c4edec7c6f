import socket
import sys
from contextlib import ExitStack

import httpx

from course_app.platform.server import THREADS
from tests.fixtures.processes import Service

STUCK_ON_POST = """
import sys, threading, flask
from course_app.platform.server import WebServer, listen
app = flask.Flask("stuck")
app.get("/", endpoint="read")(lambda: "A page")
app.post("/", endpoint="write")(threading.Event().wait)
WebServer(app, listen("127.0.0.1", int(sys.argv[1]))).serve_until_signal()
"""


class StuckServer(Service):
    def command(self):
        return [sys.executable, "-c", STUCK_ON_POST, str(self.port)]


def test_pages_are_served_past_stuck_writes_slow_clients_and_nonsense(tmp_path):
    requests = [b"POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 0\r\n\r\n", b"GET / HTTP/1.1\r\nHo"] * (THREADS + 1)
    with StuckServer(tmp_path) as server, ExitStack() as stack:

        def send(request):
            line = stack.enter_context(socket.create_connection(("127.0.0.1", server.port), timeout=60))
            line.sendall(request)
            return line

        assert b" 400 " in send(b"nonsense\r\n\r\n").recv(100)
        for request in requests:
            send(request)

        assert httpx.get(f"http://127.0.0.1:{server.port}/", timeout=60, trust_env=False).text == "A page"
