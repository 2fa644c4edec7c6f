"""Steps in which the server answers, and the ways in which an answer can arrive."""

import math
import re
import time
import zlib
from collections.abc import Iterable, Mapping
from json import dumps
from typing import Literal, get_args

from msgspec import UNSET, Struct
from msgspec.structs import replace

from graders import arguments
from graders.steps.base import Step

BodyEnding = Literal["complete", "close", "reset", "stall"]
DateForm = Literal["standard", "rfc850", "asctime"]
IdleDrop = Literal["close", "reset", "silence"]

_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)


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


class Idle(Struct, frozen=True):
    after: float
    how: IdleDrop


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
    pieces: tuple[tuple[float, bytes], ...] = ()  # the body again, by the seconds since the head
    idle: Idle | None = None  # when and how the server drops the connection afterwards

    @property
    def is_prompt(self) -> bool:
        """Once it begins, all of it comes at once."""
        return self.ending == "complete" and not self.drip_every and not self.pieces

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
    is_status = isinstance(status, int) and 100 <= status <= 999
    arguments.require(is_status, "status", status, "a number from 100 to 999")
    arguments.require(isinstance(body, str | bytes | bytearray), "body", body, "text or bytes (see json= and pieces())")
    arguments.require(json is UNSET or not body, "body", body, "left out where json= is given")
    arguments.seconds("after", after)
    arguments.flags(gzip=gzip, chunked=chunked, keep_alive=keep_alive)
    implied = {}
    if json is not UNSET:
        body, implied["Content-Type"] = dumps(json), "application/json"
    elif body and isinstance(body, str):
        implied["Content-Type"] = "text/plain; charset=utf-8"
    content = body.encode() if isinstance(body, str) else bytes(body)
    if gzip:
        content, implied["Content-Encoding"] = zlib.compress(content, wbits=31), "gzip"
    given = {} if headers is None else _fields(headers)
    overridden = {name.lower() for name in given}
    fields = (*((name, value) for name, value in implied.items() if name.lower() not in overridden), *given.items())
    return Reply(int(status), fields, content, after, chunked, keep_alive)


def _fields(headers: Mapping[str, object]) -> dict[str, str | HttpDate]:
    arguments.require(isinstance(headers, Mapping), "headers", headers, "a dict")
    for name, value in headers.items():
        arguments.require(isinstance(name, str) and _HEADER_NAME.fullmatch(name), "a header", name, "a plain name")
        is_line = isinstance(value, str) and "\r" not in value and "\n" not in value
        is_value = is_line or isinstance(value, int | float | HttpDate)
        arguments.require(is_value, name, value, "a line of text, a number or http_date(...)")
    return {name: value if isinstance(value, HttpDate) else str(value) for name, value in headers.items()}


def _require_reply(answer: Reply) -> None:
    arguments.require(isinstance(answer, Reply), "the first argument", answer, "a reply(...)")


def redirect(location: str, status: int = 302) -> Reply:
    arguments.text("location", location)
    return reply(status, headers={"Location": location})


def http_date(seconds: float, form: DateForm = "standard") -> HttpDate:
    """A header value: the date that lies so many seconds after the reply is sent."""
    arguments.seconds("seconds", seconds, signed=True)
    arguments.one_of("form", form, get_args(DateForm))
    return HttpDate(seconds, form)


def drip(answer: Reply, *, every: float, size: int = 1, headers: bool = False) -> Reply:
    """Send the body, and if asked the headers too, `size` bytes at a time."""
    _require_reply(answer)
    arguments.require(not answer.pieces, "the first argument", answer, "a reply(...) that is not in pieces")
    arguments.seconds("every", every)
    arguments.whole("size", size, 1)
    arguments.flags(headers=headers)
    return replace(answer, drip_every=every, drip_size=size, drip_headers=headers)


def pieces(answer: Reply, timed: Iterable[tuple[float, str | bytes]]) -> Reply:
    """Send the head, and then each piece of the body so many seconds after the head."""
    _require_reply(answer)
    is_bare = not answer.body and not answer.drip_every and answer.status not in (204, 304)
    arguments.require(is_bare, "the first argument", answer, "a reply(...) whose body is yet to be given")
    listed = list(timed)
    arguments.require(listed, "the pieces", listed, "at least one")
    parts: list[tuple[float, bytes]] = []
    for piece in listed:
        is_pair = isinstance(piece, tuple | list) and len(piece) == 2 and isinstance(piece[1], str | bytes)
        arguments.require(is_pair and piece[1], "a piece", piece, "a pair of seconds and some text or bytes")
        at, content = piece
        arguments.seconds("a piece's time", at)
        arguments.require(not parts or at >= parts[-1][0], "a piece's time", at, "no earlier than the one before it")
        parts.append((at, content.encode() if isinstance(content, str) else content))
    return replace(answer, body=b"".join(content for _, content in parts), pieces=tuple(parts))


def cut(answer: Reply, *, reset: bool = False) -> Reply:
    """Send half of the promised body, or all its pieces but not its end. Then close or reset the connection."""
    _require_reply(answer)
    arguments.flags(reset=reset)
    return replace(answer, ending="reset" if reset else "close")


def stall(answer: Reply) -> Reply:
    """Send half of the promised body, or all its pieces but not its end. Then send nothing."""
    _require_reply(answer)
    return replace(answer, ending="stall")


def drop_idle(answer: Reply, *, after: float = 0, how: IdleDrop = "reset") -> Reply:
    """Answer, and drop the connection once it has been idle so long. Only "close" tells the client."""
    _require_reply(answer)
    is_kept = answer.keep_alive and answer.ending == "complete"
    arguments.require(is_kept, "the first argument", answer, "a whole reply(...) that keeps its connection alive")
    arguments.seconds("after", after)
    arguments.one_of("how", how, get_args(IdleDrop))
    return replace(answer, idle=Idle(after, how))
