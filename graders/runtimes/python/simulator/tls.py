"""TLS that passes bytes through unchanged: https URLs work, and no time goes on certificates."""

import ssl
from typing import Any

from graders.protocol import HOST
from graders.runtimes.python.simulator.sockets import Socket


class Handshake:
    """What the libraries ask of a finished handshake."""

    server_side = False

    def do_handshake(self) -> None:
        """The simulated server is always trusted."""

    def getpeercert(self, binary_form: bool = False) -> Any:
        return b"" if binary_form else {"subjectAltName": (("DNS", HOST), ("DNS", "*.example.test"))}

    def selected_alpn_protocol(self) -> str:
        return "http/1.1"

    def version(self) -> str:
        return "TLSv1.3"

    def cipher(self) -> tuple[str, str, int]:
        return "TLS_AES_256_GCM_SHA384", "TLSv1.3", 256

    def _nothing(self, *_: object) -> None:
        return None

    compression = get_channel_binding = shared_ciphers = _nothing

    def pending(self) -> int:
        return 0


class TlsSocket(Socket, Handshake):
    pass


class TlsBuffers(Handshake):
    """Stands in for ssl.SSLObject, which the asynchronous libraries use."""

    def __init__(self, incoming: ssl.MemoryBIO, outgoing: ssl.MemoryBIO) -> None:
        self.incoming, self.write = incoming, outgoing.write

    def read(self, size: int = 1024, buffer: Any = None) -> bytes | int:
        data = self.incoming.read(size)
        if not data and not self.incoming.eof:
            raise ssl.SSLWantReadError(ssl.SSL_ERROR_WANT_READ, "The operation did not complete (read)")
        if buffer is None:
            return data
        buffer[: len(data)] = data
        return len(data)

    def unwrap(self) -> None:
        """There is no closing handshake."""


class Context:
    check_hostname = hostname_checks_common_name = True
    verify_mode = ssl.CERT_REQUIRED
    verify_flags = options = 0
    minimum_version, maximum_version = ssl.TLSVersion.TLSv1_2, ssl.TLSVersion.MAXIMUM_SUPPORTED
    post_handshake_auth = False

    def __init__(self, protocol: int = ssl.PROTOCOL_TLS_CLIENT) -> None:
        self.protocol = protocol

    def _ignore(self, *args: object, **kwargs: object) -> None:
        """Certificates and ciphers play no part in the simulation."""

    load_verify_locations = load_default_certs = load_cert_chain = set_default_verify_paths = _ignore
    set_alpn_protocols = set_ciphers = _ignore

    def wrap_socket(self, sock: Socket, *args: object, **kwargs: object) -> Socket:
        sock.__class__ = TlsSocket
        return sock

    def wrap_bio(self, incoming: ssl.MemoryBIO, outgoing: ssl.MemoryBIO, *args: object, **kwargs: object) -> TlsBuffers:
        return TlsBuffers(incoming, outgoing)


def install() -> None:
    vars(ssl).update(SSLContext=Context)
