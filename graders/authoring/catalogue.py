"""The faults and the awkward values that real code gets wrong, for every author to draw on."""

from collections.abc import Iterable, Mapping

from graders.authoring.checks import chance
from graders.protocol import CLOCK_SKEW, SECOND
from graders.steps import (
    Reply,
    Step,
    cut,
    hang_up,
    http_date,
    refuse,
    reply,
    reset,
    silence,
    stall,
    stall_connect,
)

# Half of each body is valid JSON too, so code that decodes what it got returns a wrong value.
_WHOLE, _CHUNKED = reply(json=12345678), reply(json=12345678, chunked=True)

NOT_CONNECTED: tuple[Step, ...] = (refuse(), stall_connect())  # so nothing was sent
UNANSWERED: tuple[Step, ...] = (reset(), hang_up(), silence())
INCOMPLETE: tuple[Step, ...] = (cut(_WHOLE), cut(_WHOLE, reset=True), cut(_CHUNKED), stall(_WHOLE))
NETWORK_FAULTS = NOT_CONNECTED + UNANSWERED + INCOMPLETE
SILENCES: tuple[Step, ...] = (silence(), stall_connect(), stall(_WHOLE))  # the network faults that only a timeout ends
BREAKS = tuple(fault for fault in NETWORK_FAULTS if fault not in SILENCES)
# For costly cases. Few clients treat one cut body unlike another, so these leave out two of the three.
DISTINCT_FAULTS = (*NOT_CONNECTED, *UNANSWERED, INCOMPLETE[0], INCOMPLETE[-1])

SUCCESS_STATUSES = (200, 201, 202, 204, 206, 299)
# The registered ones, those that proxies invent, and the ends of both ranges.
ERROR_STATUSES = (*range(400, 432), 440, 444, 449, 451, 460, 498, 499, *range(500, 512), *range(520, 531), 598, 599)

FALSY_JSON: tuple[object, ...] = (None, 0, False, "", [], {})
NOT_JSON = (b"<h1>Please sign in</h1>", b"", b'{"stock": ', b"OK", b"<h1>D\xe9sol\xe9</h1>")
# Each is mangled by some shortcut: a hand-built query or SQL string, LIKE, strip(), lower(), or a number's coercion.
TEXTS = ("salt & pepper", " Crème #2 + 50% ", "a_b%", 'O\'Neill "Jr"', "MiXeD", "007", "a/b?c=d;e", "чай 茶 🍵")
INTEGERS = (0, 1, -1, 257, 2**31, 2**53 + 1)
SECONDS = (0.001, 0.25, 1, 59.5, 3600, 86_400 + 7)
# A pause of this length makes a client's clock read what the next client's did, so a key made from it repeats.
SKEW_SECONDS = CLOCK_SKEW / SECOND
MANY = 130  # pages, rows or attempts: more than a limit that anyone would hard-code
MANY_BYTES = 200_000  # more than one read, buffer or chunk holds

DATE_FORMS = ("standard", "rfc850", "asctime")
JUNK_RETRY_AFTER = (
    *("soon", "", "-5", "-120", "nan", "inf", "2030-01-15T12:00:00Z"),
    *("Tue, 15 Foo 2030 12:00:00 GMT", "Tue, 45 Jan 1990 99:00:00 GMT"),
    http_date(-300),
)
# The first passes isdigit() and fails int(). The second makes the standard library raise OverflowError.
RARE_RETRY_AFTER = ("²", "Sun, 06 Nov 99999999999 08:49:37 GMT")
# Each is more than a minute. The last two hide that from code that drops whole days, or misreads a one-digit day.
LONG_RETRY_AFTER = (61, 9_999_999_999, http_date(90), http_date(86_410, "rfc850"), http_date(20 * 86_400, "asctime"))


def unguessable(label: str = "") -> int:
    """A number that follows from the learner's source, and that no amount of resubmitting will hit."""
    return chance(f"unguessable {label}").randrange(10**11, 10**12)


def error(status: int, *, retry_after: object = None, after: float = 0) -> Reply:
    """An error response. By its status, the body is JSON that looks like a result, a Latin-1 page, or empty."""
    headers = {} if retry_after is None else {"Retry-After": retry_after}
    if status % 3 == 0:
        return reply(status, json={"id": "err_1", "stock": 0, "error": "sorry"}, headers=headers, after=after)
    if status % 3 == 1:
        return reply(status, headers=headers, after=after)
    return error_page(status, headers=headers, after=after)


def error_page(status: int, *, headers: Mapping[str, object] | None = None, after: float = 0) -> Reply:
    """An error response whose body is neither JSON nor UTF-8."""
    headers = {"Content-Type": "text/html; charset=iso-8859-1", **(headers or {})}
    return reply(status, body=NOT_JSON[-1], headers=headers, after=after)


def undecodable(status: int) -> Reply:
    """A whole response that claims to be gzip and is not. A library that reads the body raises an error."""
    return reply(status, body=b"not gzip", headers={"Content-Encoding": "gzip"})


def json_replies() -> list[Reply]:
    """200s that careless code fails to return: falsy, like an error, in UTF-8 chunks, long, or with a Retry-After."""
    text = f'["{TEXTS[-1]}"]'.encode()
    return [
        *(reply(json=value) for value in FALSY_JSON),
        reply(json={"error": "none", "status": 503}, headers={"Retry-After": 120}),
        reply(body=text, headers={"Content-Type": "application/json"}, chunked=True),
        reply(json="x" * MANY_BYTES),
    ]


def errors_with_retry_after() -> list[Reply]:
    """Errors that ask for a retry, which urllib3 makes unless it is told not to."""
    return [error(status, retry_after=1) for status in (429, 503)]


def errors(statuses: Iterable[int]) -> list[Reply]:
    return [error(status) for status in statuses]
