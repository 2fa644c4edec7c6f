"""Real certificates, good and bad, from an authority that lasts as long as the server."""

import ssl
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

import trustme

from graders.wire.handshake import CertificateProblem


class Certificates:
    def __init__(self, names: Iterable[str]) -> None:
        self.names, self.authority = list(names), trustme.CA()

    def context(self, problem: CertificateProblem | None) -> ssl.SSLContext:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        if problem == "self_signed":
            stranger = trustme.CA()
            with trustme.Blob(stranger.private_key_pem.bytes() + stranger.cert_pem.bytes()).tempfile() as path:
                context.load_cert_chain(path)
            return context
        names = ["another.example.test"] if problem == "wrong_host" else self.names
        expiry = datetime.now(UTC) - timedelta(days=1) if problem == "expired" else None
        self.authority.issue_cert(*names, not_after=expiry).configure_cert(context)
        return context
