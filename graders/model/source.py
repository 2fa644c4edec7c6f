"""Learner source, in one form however it was saved."""

from importlib.util import decode_source
from pathlib import Path

from graders.model.defects import Unreadable
from graders.model.text import encodable

MAX_SOURCE_BYTES = 64 * 1024


class UnreadableSource(ValueError):
    def __init__(self, defect: Unreadable) -> None:
        super().__init__(defect)
        self.defect = defect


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
