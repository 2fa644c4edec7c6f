"""Learner source, in one form however it was saved."""

from pathlib import Path

from graders.model.text import encodable

MAX_SOURCE_BYTES = 64 * 1024


class UnreadableSource(ValueError):
    pass


def normalise(source: str) -> str:
    return encodable(source).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_source(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_SOURCE_BYTES + 1)
        if len(content) > MAX_SOURCE_BYTES:
            raise UnreadableSource(f"{path} is over the limit of {MAX_SOURCE_BYTES // 1024} KiB.")
        return normalise(content.decode())
    except OSError as error:
        raise UnreadableSource(f"{path} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise UnreadableSource(f"{path} is not UTF-8 text. Save it again with the encoding UTF-8.") from None
