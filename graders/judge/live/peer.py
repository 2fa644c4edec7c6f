"""A real client's socket, joined to a connection of the fake server. It speaks TLS if the client begins with that."""

import socket
import ssl
import struct
import time
from contextlib import suppress

from graders.judge.connection import Connection
from graders.judge.live.certificates import Certificates
from graders.wire import handshake

RESET_DELAY_SECONDS = 0.05  # A reset can overtake bytes that the client has yet to read.
_PROBLEMS = {line: problem for problem, line in handshake.CERTIFICATES.items()}


class Peer:
    def __init__(self, line: socket.socket, connection: Connection, certificates: Certificates) -> None:
        self.socket, self.connection, self.certificates = line, connection, certificates
        self.held = False  # While a slow lookup is played, nothing is read from the client.
        self.secure: bool | None = None  # whether the client speaks TLS, which is unknown until its first byte
        self.tls: ssl.SSLObject | None = None
        self.incoming, self.outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()

    def fileno(self) -> int:
        return self.socket.fileno()

    def release(self) -> None:
        self.held = False

    def read(self) -> None:
        data = b""
        with suppress(ConnectionError):
            data = self.socket.recv(65536)
        if not data:
            return self.close()
        if self.secure is None:
            self.secure = data[0] == handshake.HELLO[0]
            if self.secure:
                self.connection.receive(handshake.HELLO)
        if not self.secure:
            return self.connection.receive(data)
        self.incoming.write(data)
        return self._decrypt()

    def write(self) -> None:
        """Sends all that the fake server has ready."""
        while self.connection.outbox and not self.connection.closed:
            piece = self.connection.deliver()
            if piece == "reset":
                time.sleep(RESET_DELAY_SECONDS)
                self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            if not isinstance(piece, bytes):
                self.close()
            elif self.secure and not self.tls:
                context = self.certificates.context(_PROBLEMS[piece])
                self.tls = context.wrap_bio(self.incoming, self.outgoing, server_side=True)
                self._decrypt()
            else:
                (self.tls if self.tls and piece != handshake.CORRUPT_RECORD else self.outgoing).write(piece)
                self._flush()

    def close(self) -> None:
        self.connection.close()
        self.socket.close()

    def _decrypt(self) -> None:
        try:
            while self.tls and (data := self.tls.read(65536)):
                self.connection.receive(data)
        except ssl.SSLWantReadError:
            self._flush()
        except ssl.SSLError:
            self.close()

    def _flush(self) -> None:
        with suppress(ConnectionError):
            self.socket.sendall(self.outgoing.read())
