"""Remembers, for one grade, the phrase from which each of an author's messages was made.

A message stays a plain `str`, so it behaves as ever. It is found again by its identity and not by its characters, so
a learner's text is never taken for it. Most messages are never shown, so a record costs as little as it can: the parts
of its phrase are looked up only when it is stored.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import lru_cache
from typing import Any

from msgspec import json
from msgspec.structs import replace

from graders.model.phrases import Count, Fault, Joined, Number, Sentence, Text
from graders.model.text import printable
from graders.report.phrases import worded
from graders.words.locales import ENGLISH, reading_in

_MOST_PIECES = 100  # A message that a loop has made of more is kept as plain text.
_BYTES_PER_CHARACTER = 6  # of a stored phrase, for each character that its text may have

# By the id of a text. A record holds the text too, so that no other string can get that id.
_records: ContextVar[dict[int, tuple[str, Text]] | None] = ContextVar("records", default=None)


@contextmanager
def recording_messages() -> Iterator[None]:
    before = _records.set({})
    try:
        yield
    finally:
        _records.reset(before)


def recorded(text: str, phrase: Text) -> str:
    if text and (records := _records.get()) is not None:
        records.setdefault(id(text), (text, phrase))
    return text


def is_recorded(text: str) -> bool:
    return id(text) in (_records.get() or ())


def in_english(phrase: Text) -> str:
    """A check sees the same text in whichever locale it runs."""
    with reading_in(ENGLISH):
        return worded(phrase)


_cached_in_english = lru_cache(maxsize=4096)(in_english)


def fact(phrase: Number | Count | Fault) -> str:
    return recorded(_cached_in_english(phrase), phrase)


def sentence(template: str, /, **values: Any) -> str:
    """In place of a literal or an f-string that is prose."""
    return recorded(template.format_map(values), Sentence(template, values))


def join(separator: str, parts: Iterable[str]) -> str:
    """In place of `str.join`, and of an f-string that has no words of its own."""
    parts = tuple(parts)
    text, records = separator.join(parts), _records.get()
    if not records or records.keys().isdisjoint(map(id, parts)):
        return text
    if separator not in ("", ", "):
        parts = tuple(each for part in parts for each in (separator, part))[1:]
    return recorded(text, Joined(parts, is_list=separator == ", "))


def add(left: Any, right: Any) -> Any:
    """In place of `+`."""
    return join("", (left, right)) if type(left) is str and type(right) is str else left + right


def add_to(left: Any, right: Any) -> Any:
    """In place of `+=`."""
    if type(left) is str:
        return add(left, right)
    left += right
    return left


def to_store(text: str, limit: int) -> Text:
    """Its phrase if it has one, with no more of its values than the first `limit` characters of the text can show."""
    records, room, pieces = _records.get() or {}, limit, 0

    def fitted(part: Text) -> Text:
        nonlocal room, pieces
        if (pieces := pieces + 1) > _MOST_PIECES:
            raise OverflowError
        match phrase := records[id(part)][1] if id(part) in records else part:
            case str():
                phrase = printable(phrase, max(room, 0))
                room -= len(phrase)
            case Sentence():
                values = {name: fitted(value) for name, value in phrase.values.items()}
                return Sentence(printable(phrase.template, _BYTES_PER_CHARACTER * limit), values)
            case Joined():
                return replace(phrase, parts=tuple(map(fitted, phrase.parts)))
        return phrase

    with suppress(OverflowError):
        if id(text) in records and len(json.encode(whole := fitted(text))) <= _BYTES_PER_CHARACTER * limit:
            return whole
    return printable(text, limit)
