"""Learner source, in one form however it was saved."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from importlib.util import decode_source
from pathlib import Path, PurePath
from typing import Literal, get_args

from graders.model.defects import Unreadable
from graders.model.text import encodable

MAX_SOURCE_BYTES = 64 * 1024

Language = Literal["python", "go"]
LANGUAGES: tuple[Language, ...] = get_args(Language)
SUFFIXES: dict[Language, str] = {"python": ".py", "go": ".go"}
# Of the answer that is being graded, or whose verdict is being worded.
answer_language: ContextVar[Language] = ContextVar("answer_language", default="python")


class UnreadableSource(ValueError):
    def __init__(self, defect: Unreadable) -> None:
        super().__init__(defect)
        self.defect = defect


@contextmanager
def answering_in(language: Language) -> Iterator[None]:
    before = answer_language.set(language)
    try:
        yield
    finally:
        answer_language.reset(before)


def language_of(file_name: str | PurePath) -> Language | None:
    """Notepad saves fetch.py as fetch.py.txt, and Canvas renames a second upload of that to fetch.py-1.txt."""
    name = PurePath(file_name).name.lower()
    return next((each for each in LANGUAGES if re.search(rf".\{SUFFIXES[each]}(\b.*\.txt)?\Z", name)), None)


def normalise(source: str) -> str:
    return encodable(source).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def decode(content: bytes, path: str = "") -> str:
    if len(content) > MAX_SOURCE_BYTES:
        raise UnreadableSource(Unreadable("too_large", path=path))
    try:
        return normalise(decode_source(content))
    except (SyntaxError, ValueError, LookupError):
        raise UnreadableSource(Unreadable("not_text", path=path)) from None


def read_source(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return decode(file.read(MAX_SOURCE_BYTES + 1), str(path))
    except OSError as error:
        raise UnreadableSource(Unreadable("system", error.strerror or "", path=str(path))) from None
