"""Remembers, for one grade, the phrase from which each of an author's messages was made.

A message stays a plain `str`, so it behaves as ever. It is found again by its identity and not by its characters, so
a learner's text is never taken for it.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

from msgspec import json
from msgspec.structs import replace

from graders.model.phrases import Joined, Sentence, Text
from graders.model.text import printable
from graders.report.phrases import worded
from graders.words.locales import ENGLISH, reading_in

_MOST_PIECES = 100  # A message that a loop has made of more is kept as plain text.
_BYTES_PER_CHARACTER = 6  # of a stored phrase, for each character that its text may have


class _Record(NamedTuple):
    text: str  # Held here, so that no other string can get its id.
    phrase: Text
    pieces: int


_records: ContextVar[dict[int, _Record] | None] = ContextVar("records", default=None)


@contextmanager
def recording_messages() -> Iterator[None]:
    before = _records.set({})
    try:
        yield
    finally:
        _records.reset(before)


def recorded(text: str, phrase: Text, parts: Iterable[str] = ()) -> str:
    """Returns the text. `parts` are the strings from which it was made."""
    if text and (records := _records.get()) is not None and id(text) not in records:
        pieces = 1 + sum(records[id(part)].pieces if id(part) in records else 1 for part in parts)
        if pieces <= _MOST_PIECES:
            records[id(text)] = _Record(text, phrase, pieces)
    return text


def in_english(phrase: Text) -> str:
    """A check sees the same text in whichever locale it runs."""
    with reading_in(ENGLISH):
        return recorded(worded(phrase), phrase)


def is_recorded(text: str) -> bool:
    return phrase_of(text) is not text


def phrase_of(text: str) -> Text:
    record = (_records.get() or {}).get(id(text))
    return record.phrase if record else text


def sentence(template: str, /, **values: str) -> str:
    """In place of a literal or an f-string that is prose."""
    phrase = Sentence(template, {name: phrase_of(value) for name, value in values.items()})
    return recorded(template.format_map(values), phrase, values.values())


def join(separator: str, parts: Iterable[str]) -> str:
    """In place of `str.join`, and of an f-string that has no words of its own."""
    parts = list(parts)
    text, records = separator.join(parts), _records.get()
    if not records or records.keys().isdisjoint(map(id, parts)):
        return text
    if separator not in ("", ", "):
        parts = [each for part in parts for each in (separator, part)][1:]
    return recorded(text, Joined(tuple(map(phrase_of, parts)), is_list=separator == ", "), parts)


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
    room = limit

    def fitted(part: Text) -> Text:
        nonlocal room
        match part:
            case str():
                part = printable(part, max(room, 0))
                room -= len(part)
            case Sentence():
                values = {name: fitted(value) for name, value in part.values.items()}
                return Sentence(printable(part.template, _BYTES_PER_CHARACTER * limit), values)
            case Joined():
                return replace(part, parts=tuple(map(fitted, part.parts)))
        return part

    phrase = fitted(phrase_of(text))
    is_small = isinstance(phrase, str) or len(json.encode(phrase)) <= _BYTES_PER_CHARACTER * limit
    return phrase if is_small else printable(text, limit)
