import socket
import threading
from contextlib import ExitStack
from pathlib import Path

import pytest

from graders.judge.live import LOOPBACK, LiveServer


@pytest.fixture
def serve(monkeypatch):
    """Starts a server for each script, and gives their addresses and their attempts. No name server is asked."""
    real = socket.getaddrinfo

    def resolve(host, port, family=0, type=0, proto=0, flags=0):
        return real(host, port, family, type, proto, flags | socket.AI_NUMERICHOST)

    def start(*scripts):
        server = LiveServer({f"host{index}": script for index, script in enumerate(scripts)}, Path(__file__))
        thread = threading.Thread(target=server.serve)
        thread.start()
        stack.callback(thread.join)
        stack.callback(setattr, server, "stopping", True)
        authority = stack.enter_context(server.certificates.authority.cert_pem.tempfile())
        for name in ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"):
            monkeypatch.setenv(name, authority)
        return [f"https://{LOOPBACK}:{port.number}" for port in server.ports], server.fake.attempts

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    monkeypatch.setenv("no_proxy", "*")
    with ExitStack() as stack:
        yield start
