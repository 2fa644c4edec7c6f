"""A reply as the bytes that go over the wire."""

from collections.abc import Iterator
from http import HTTPStatus
from itertools import pairwise

from graders.steps import HttpDate, Reply

PHRASES = {status.value: status.phrase for status in HTTPStatus} | {
    # Python renamed these in 3.13, and a history must not depend on the version.
    413: "Content Too Large",
    414: "URI Too Long",
    416: "Range Not Satisfiable",
    422: "Unprocessable Content",
}
TODAY = HttpDate(-0.999_999, "standard")
LAST_CHUNK = b"0\r\n\r\n"


def _chunk(part: bytes) -> bytes:
    return b"%x\r\n%b\r\n" % (len(part), part) if part else b""


def _head(reply: Reply, now: float, closing: bool) -> bytes:
    fields = {"Date": TODAY, **dict(reply.headers)}
    if reply.status in (204, 304):
        pass
    elif reply.chunked:
        fields["Transfer-Encoding"] = "chunked"
    elif not any(name.lower() == "content-length" for name in fields):
        # A body that is to stop short must promise more than it sends.
        withheld = reply.ending != "complete" and bool(reply.pieces or not reply.body)
        fields["Content-Length"] = str(len(reply.body) + withheld)
    if closing:
        fields["Connection"] = "close"
    lines = [f"HTTP/1.1 {reply.status} {PHRASES.get(reply.status, 'Unknown')}"]
    lines += [f"{name}: {value if isinstance(value, str) else value.spell(now)}" for name, value in fields.items()]
    return "\r\n".join([*lines, "", ""]).encode("latin-1", errors="backslashreplace")


def _body(reply: Reply) -> bytes:
    """As much of it as the reply means to send."""
    body, middle = reply.body, len(reply.body) // 2
    if reply.chunked:
        body = _chunk(body[:middle]) + _chunk(body[middle:]) + LAST_CHUNK
    return body if reply.ending == "complete" else body[: len(body) // 2]


def parts(reply: Reply, method: str, now: float, closing: bool) -> Iterator[tuple[float, bytes]]:
    """What is sent, each part with the seconds since the one before."""
    head, has_body = _head(reply, now, closing), method != "HEAD" and reply.status not in (204, 304)
    if reply.pieces and has_body:
        yield 0, head
        for (before, _), (at, piece) in pairwise([(0, b""), *reply.pieces]):
            yield at - before, _chunk(piece) if reply.chunked else piece
        if reply.chunked and reply.ending == "complete":
            yield 0, LAST_CHUNK
        return
    message = head + _body(reply) if has_body else head
    first = len(message) if not reply.drip_every else reply.drip_size if reply.drip_headers else len(head)
    yield 0, message[:first]
    for start in range(first, len(message), reply.drip_size):
        yield reply.drip_every, message[start : start + reply.drip_size]


def retry_not_before(reply: Reply, now: float) -> tuple[float, bool] | None:
    """What a readable Retry-After asks for: the seconds from `now`, and whether it named a date."""
    value = reply.retry_after_value
    if isinstance(value, HttpDate):
        return value.instant(now) - now, True
    return None if value is None else (value, False)
