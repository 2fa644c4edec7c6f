"""Telling whether files have changed, by their times and sizes."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from course_app.course.layout import is_ignored

Stamps = tuple[tuple[str, int, int], ...]


def stamps(*paths: Path) -> Stamps:
    """The name, time and size of every file at or under these paths."""
    return tuple(stamp for path in paths for stamp in _stamps(str(path)))


def fingerprint(files: Stamps) -> str:
    return hashlib.sha256(ascii(files).encode()).hexdigest()[:16]


def _stamps(path: str) -> Iterator[tuple[str, int, int]]:
    # This uses `os` because pathlib is several times slower, and under `serve --reload` each page waits for it.
    with suppress(OSError):  # absent, or in the middle of being saved
        if os.path.isdir(path):  # noqa: PTH112
            for name in sorted(os.listdir(path)):  # noqa: PTH208
                # An underscore marks a draft, but also a module such as `__init__.py`.
                if not is_ignored(name) or (name.startswith("_") and name.endswith(".py")):
                    yield from _stamps(f"{path}{os.sep}{name}")
        else:
            status = os.stat(path)  # noqa: PTH116
            yield path, status.st_mtime_ns, status.st_size
