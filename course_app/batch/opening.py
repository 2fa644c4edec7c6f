"""Opens a file that someone else handed in."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path

from graders.model.defects import Unreadable
from graders.model.source import UnreadableSource


@contextmanager
def open_plain_file(path: Path) -> Iterator[BufferedReader]:
    """A link could lead to the model solution, and reading a pipe or a device could wait for ever."""
    try:
        mode = os.lstat(path).st_mode
        if not stat.S_ISREG(mode):
            raise UnreadableSource(Unreadable("link" if stat.S_ISLNK(mode) else "special"))
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise UnreadableSource(Unreadable("system", error.strerror or "")) from None
