"""A reply as the bytes that go over the wire."""

from http import HTTPStatus

from graders.steps import HttpDate, Reply

PHRASES = {status.value: status.phrase for status in HTTPStatus} | {
    # Python renamed these in 3.13, and a history must not depend on the version.
    413: "Content Too Large",
    414: "URI Too Long",
    416: "Range Not Satisfiable",
    422: "Unprocessable Content",
}
TODAY = HttpDate(-0.999_999, "standard")


def _chunks(body: bytes) -> bytes:
    middle = len(body) // 2
    return b"".join(b"%x\r\n%b\r\n" % (len(part), part) for part in (body[:middle], body[middle:]) if part)


def encode(reply: Reply, method: str, now: float, closing: bool) -> tuple[bytes, bytes]:
    """The head, and as much of the body as the reply means to send."""
    fields = {"Date": TODAY, **dict(reply.headers)}
    body = reply.body
    if reply.status in (204, 304):
        body = b""
    elif reply.chunked:
        fields["Transfer-Encoding"], body = "chunked", _chunks(body) + b"0\r\n\r\n"
    elif not any(name.lower() == "content-length" for name in fields):
        fields["Content-Length"] = str(max(len(body), reply.ending != "complete"))
    if closing:
        fields["Connection"] = "close"
    lines = [f"HTTP/1.1 {reply.status} {PHRASES.get(reply.status, 'Unknown')}"]
    lines += [f"{name}: {value if isinstance(value, str) else value.spell(now)}" for name, value in fields.items()]
    head = "\r\n".join([*lines, "", ""]).encode("latin-1", errors="backslashreplace")
    if method == "HEAD":
        return head, b""
    return head, body if reply.ending == "complete" else body[: len(body) // 2]


def retry_not_before(reply: Reply, now: float) -> tuple[float, bool] | None:
    """What a readable Retry-After asks for: the seconds from `now`, and whether it named a date."""
    value = reply.retry_after_value
    if isinstance(value, HttpDate):
        return value.instant(now) - now, True
    return None if value is None else (value, False)
