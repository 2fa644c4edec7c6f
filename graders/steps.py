"""What the fake server can do with one attempt. A scenario is a list of these steps."""

import math
import time
import zlib
from collections.abc import Callable, Mapping, Sequence
from json import dumps
from typing import Any, Literal, TypeAlias

from msgspec import UNSET, Struct
from msgspec.structs import replace

BodyEnding = Literal["complete", "close", "reset", "stall"]
DateForm = Literal["standard", "rfc850", "asctime"]


class HttpDate(Struct, frozen=True):
    seconds: float
    form: DateForm

    def instant(self, now: float) -> int:
        return math.ceil(now + self.seconds)

    def spell(self, now: float) -> str:
        # asctime is the one format that ignores the locale.
        moment = time.gmtime(self.instant(now))
        weekday, month, day, clock, year = time.asctime(moment).split()
        if self.form == "standard":
            return f"{weekday}, {day:0>2} {month} {year} {clock} GMT"
        if self.form == "rfc850":
            weekday += ("day", "sday", "nesday", "rsday", "day", "urday", "day")[moment.tm_wday]
            return f"{weekday}, {day:0>2}-{month}-{year[2:]} {clock} GMT"
        return time.asctime(moment)


class Step(Struct, frozen=True):
    def __deepcopy__(self, memo: object) -> "Step":
        return self


class Reply(Step, frozen=True):
    status: int
    headers: tuple[tuple[str, str | HttpDate], ...]
    body: bytes
    after: float
    chunked: bool
    keep_alive: bool
    ending: BodyEnding = "complete"
    drip_every: float = 0
    drip_size: int = 1
    drip_headers: bool = False

    @property
    def retry_after_value(self) -> float | HttpDate | None:
        """Its Retry-After, if that is readable."""
        for name, value in self.headers:
            if name.lower() == "retry-after":
                if isinstance(value, HttpDate):
                    return value
                if value.isascii() and value.isdigit() and len(value) < 100:
                    return float(value)
        return None

    @property
    def retry_after(self) -> float | None:
        """The seconds that it asks for. A date is sent rounded up to a whole second."""
        value = self.retry_after_value
        return value.seconds if isinstance(value, HttpDate) else value


class NetworkFault(Step, frozen=True):
    kind: Literal["refuse", "stall_connect", "silence", "reset", "hang_up", "crash"]
    after: float = 0

    @property
    def before_connecting(self) -> bool:
        return self.kind in ("refuse", "stall_connect")


Responder: TypeAlias = Callable[[Any], Step]
Scenario: TypeAlias = Step | Responder | Sequence[Step | Responder]


def reply(
    status: int = 200,
    *misplaced: object,
    json: object = UNSET,
    body: str | bytes = b"",
    headers: Mapping[str, object] | None = None,
    after: float = 0,
    gzip: bool = False,
    chunked: bool = False,
    keep_alive: bool = True,
) -> Reply:
    """Answer, `after` so many seconds."""
    if misplaced:
        raise TypeError("name the body: reply(200, json=...) or reply(200, body=...)")
    implied = {}
    if json is not UNSET:
        body, implied["Content-Type"] = dumps(json), "application/json"
    elif body and isinstance(body, str):
        implied["Content-Type"] = "text/plain; charset=utf-8"
    content = body.encode() if isinstance(body, str) else body
    if gzip:
        content, implied["Content-Encoding"] = zlib.compress(content, wbits=31), "gzip"
    given = {name: value if isinstance(value, HttpDate) else str(value) for name, value in (headers or {}).items()}
    overridden = {name.lower() for name in given}
    fields = (*((name, value) for name, value in implied.items() if name.lower() not in overridden), *given.items())
    return Reply(int(status), fields, content, after, chunked, keep_alive)


def redirect(location: str, status: int = 302) -> Reply:
    return reply(status, headers={"Location": location})


def http_date(seconds: float, form: DateForm = "standard") -> HttpDate:
    """A header value: the date that lies so many seconds after the reply is sent."""
    return HttpDate(seconds, form)


def drip(answer: Reply, *, every: float, size: int = 1, headers: bool = False) -> Reply:
    """Send the body, and if asked the headers too, `size` bytes at a time."""
    return replace(answer, drip_every=every, drip_size=size, drip_headers=headers)


def cut(answer: Reply, *, reset: bool = False) -> Reply:
    """Send half of the promised body, then close or reset the connection."""
    return replace(answer, ending="reset" if reset else "close")


def stall(answer: Reply) -> Reply:
    """Send half of the promised body, then nothing."""
    return replace(answer, ending="stall")


def refuse() -> NetworkFault:
    return NetworkFault("refuse")


def stall_connect() -> NetworkFault:
    """Neither accept nor refuse the connection."""
    return NetworkFault("stall_connect")


def silence() -> NetworkFault:
    """Read the request and never answer."""
    return NetworkFault("silence")


def reset(*, after: float = 0) -> NetworkFault:
    """Read the request and reset the connection."""
    return NetworkFault("reset", after)


def hang_up(*, after: float = 0) -> NetworkFault:
    """Read the request and close the connection without a word."""
    return NetworkFault("hang_up", after)


def crash() -> NetworkFault:
    """Read the request and kill the process that sent it."""
    return NetworkFault("crash")
