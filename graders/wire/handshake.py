"""The bytes that stand for a lookup's answer and for TLS, between the fake server and a simulated client.

Nothing is encrypted. A client says HELLO and reads one line of CERTIFICATES. It then sends its request, or rejects the
certificate by closing the connection. It may skip all that, and the lookup too, in a run that begins as `direct`.
"""

from typing import Literal, get_args

CertificateProblem = Literal["expired", "self_signed", "wrong_host"]

NAME_FOUND, NAME_UNKNOWN, TRY_AGAIN = b"found", b"unknown", b"again"

HELLO = b"\x16hello\n"
CERTIFICATES: dict[CertificateProblem | None, bytes] = {
    problem: f"\x16{problem or 'valid'}\n".encode() for problem in (None, *get_args(CertificateProblem))
}
# A well-formed record of application data that no key decrypts, so real TLS fails on it too.
CORRUPT_RECORD = b"\x17\x03\x03\x00\x20" + b"this record has been corrupted.\n"
