"""Learner source, in one form however it was saved."""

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


def read_source(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_SOURCE_BYTES + 1)
        if len(content) > MAX_SOURCE_BYTES:
            raise UnreadableSource(Unreadable("too_large", path=str(path)))
        return normalise(content.decode())
    except OSError as error:
        raise UnreadableSource(Unreadable("system", error.strerror or "", path=str(path))) from None
    except UnicodeDecodeError:
        raise UnreadableSource(Unreadable("not_text", path=str(path))) from None
