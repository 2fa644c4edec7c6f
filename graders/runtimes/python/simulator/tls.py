"""TLS that encrypts nothing, so that https costs no time. It still fails as real TLS does: see wire/handshake.py."""

import ssl
from typing import Any

from graders.runtimes.python.simulator.sockets import Socket, network
from graders.wire.handshake import CERTIFICATES, CORRUPT_RECORD, HELLO

# OpenSSL's codes and words.
_PROBLEMS = {
    CERTIFICATES["expired"]: (10, "certificate has expired"),
    CERTIFICATES["self_signed"]: (18, "self-signed certificate"),
    CERTIFICATES["wrong_host"]: (62, "Hostname mismatch, certificate is not valid for '{host}'."),
}
_CERTIFICATE_BYTES = max(map(len, CERTIFICATES.values()))


def _failure(kind: type[ssl.SSLError], reason: str, text: str, **details: object) -> ssl.SSLError:
    error = kind(ssl.SSL_ERROR_SSL, f"[SSL: {reason}] {text}")
    vars(error).update(library="SSL", reason=reason, **details)
    return error


def _corrupt_record() -> ssl.SSLError:
    return _failure(ssl.SSLError, "DECRYPTION_FAILED_OR_BAD_RECORD_MAC", "decryption failed or bad record mac")


def nothing_to_read() -> ssl.SSLError:
    return ssl.SSLWantReadError(ssl.SSL_ERROR_WANT_READ, "The operation did not complete (read)")


class Session:
    """What a wrapped socket and a pair of buffers have in common."""

    server_side = greeted = False
    context: "Context"
    server_hostname: str | None
    certificate = b""

    @property
    def needs_handshake(self) -> bool:
        return not network.direct and not self.certificate

    def verify(self, certificate: bytes) -> None:
        if certificate not in CERTIFICATES.values():
            raise ssl.SSLEOFError(ssl.SSL_ERROR_EOF, "EOF occurred in violation of protocol")
        overlooked = certificate == CERTIFICATES["wrong_host"] and not self.context.check_hostname
        if certificate in _PROBLEMS and self.context.verify_mode != ssl.CERT_NONE and not overlooked:
            code, template = _PROBLEMS[certificate]
            words = template.format(host=self.server_hostname)
            text, details = f"certificate verify failed: {words}", {"verify_code": code, "verify_message": words}
            raise _failure(ssl.SSLCertVerificationError, "CERTIFICATE_VERIFY_FAILED", text, **details)
        self.certificate = certificate

    def getpeercert(self, binary_form: bool = False) -> Any:
        name = "another.example.test" if self.certificate == CERTIFICATES["wrong_host"] else self.server_hostname
        return b"" if binary_form else {"subjectAltName": (("DNS", name),)}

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


class TlsSocket(Socket, Session):
    shakes_hands_itself = True

    def connect(self, address: Any) -> None:
        super().connect(address)
        if self.shakes_hands_itself:
            self.do_handshake()

    def do_handshake(self) -> None:
        if not self.needs_handshake:
            return
        if not self.greeted:
            self.greeted = True
            self.send(HELLO)
        try:
            self.verify(self.recv(_CERTIFICATE_BYTES))
        except BlockingIOError:
            raise nothing_to_read() from None
        except TimeoutError:
            raise TimeoutError("The handshake operation timed out") from None

    def recv(self, size: int, flags: int = 0) -> bytes:
        data = super().recv(size, flags)
        if data[:1] == CORRUPT_RECORD[:1] and data + self.inbox == CORRUPT_RECORD:
            self.inbox.clear()
            raise _corrupt_record()
        return data


class TlsBuffers(Session):
    """Stands in for ssl.SSLObject, which the asynchronous libraries use."""

    def __init__(self, incoming: ssl.MemoryBIO, outgoing: ssl.MemoryBIO) -> None:
        self.incoming, self.write = incoming, outgoing.write

    def do_handshake(self) -> None:
        if not self.needs_handshake:
            return
        if not self.greeted:
            self.greeted = True
            self.write(HELLO)
        self.verify(self._take(_CERTIFICATE_BYTES))

    def read(self, size: int = 1024, buffer: Any = None) -> bytes | int:
        data = self._take(size)
        if data == CORRUPT_RECORD:
            raise _corrupt_record()
        if buffer is None:
            return data
        buffer[: len(data)] = data
        return len(data)

    def _take(self, size: int) -> bytes:
        data = self.incoming.read(size)
        if not data and not self.incoming.eof:
            raise nothing_to_read()
        return data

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
        if protocol != ssl.PROTOCOL_TLS_CLIENT:
            self.check_hostname, self.verify_mode = False, ssl.CERT_NONE

    def _ignore(self, *args: object, **kwargs: object) -> None:
        """Files of certificates and ciphers play no part in the simulation."""

    load_verify_locations = load_default_certs = load_cert_chain = set_default_verify_paths = _ignore
    set_alpn_protocols = set_ciphers = _ignore

    def wrap_socket(
        self,
        sock: Any,
        server_side: bool = False,
        do_handshake_on_connect: bool = True,
        suppress_ragged_eofs: bool = True,
        server_hostname: str | None = None,
        session: object = None,
    ) -> Any:
        sock.__class__ = TlsSocket
        sock.context, sock.server_hostname, sock.shakes_hands_itself = self, server_hostname, do_handshake_on_connect
        if sock.connected and do_handshake_on_connect:
            try:
                sock.do_handshake()
            except OSError:
                sock.close()
                raise
        return sock

    def wrap_bio(
        self,
        incoming: ssl.MemoryBIO,
        outgoing: ssl.MemoryBIO,
        server_side: bool = False,
        server_hostname: str | None = None,
        session: object = None,
    ) -> TlsBuffers:
        buffers = TlsBuffers(incoming, outgoing)
        buffers.context, buffers.server_hostname = self, server_hostname
        return buffers


def install() -> None:
    vars(ssl).update(SSLContext=Context)
