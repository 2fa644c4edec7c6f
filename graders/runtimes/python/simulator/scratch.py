"""Sends `open` and `os` to the running process's own disk, for paths in its working folder and in /tmp.

The kernel still refuses every real write, so code that gets around this gains nothing.
"""

import builtins
import errno
import glob
import importlib
import io
import os
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from functools import wraps
from typing import Any

from graders.runtimes.python.simulator.disk import TEMPORARY, Disk
from graders.runtimes.python.simulator.nodes import failure
from graders.runtimes.python.simulator.process import Process

_FLAGS = {"r": 0, "w": os.O_CREAT | os.O_TRUNC, "a": os.O_CREAT | os.O_APPEND, "x": os.O_CREAT | os.O_EXCL}
_BOUND_AT_IMPORT = ("bz2", "lzma", "shutil", "tempfile")  # These keep their own references to the real functions.
_real_open = io.open
_disks: defaultdict[Process, Disk] = defaultdict(Disk)


def is_untouched() -> bool:
    """The running process has made no file, so every path still looks as it did at the start."""
    return Process.running not in _disks or _disks[Process.running].is_untouched


def discard(process: Process) -> None:
    if disk := _disks.pop(process, None):
        disk.wipe()


class RawFile(io.RawIOBase):
    """Stands in for io.FileIO."""

    def __init__(self, disk: Disk, descriptor: int, name: Any, mode: str, closefd: bool) -> None:
        self.closefd = False
        self.disk, self.descriptor, self.file = disk, descriptor, disk.file(descriptor)
        self.name, self.mode, self.closefd = name, mode, closefd

    def fileno(self) -> int:
        return self.descriptor

    def readable(self) -> bool:
        return self.file.can_read

    def writable(self) -> bool:
        return self.file.can_write

    def seekable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.file.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def write(self, data: Any) -> int:
        return self.file.write(data)

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        return self.file.seek(offset, whence)

    def truncate(self, size: int | None = None) -> int:
        self.file.node.resize(self.file.position if size is None else size)
        return len(self.file.node.data)

    def close(self) -> None:
        if self.closefd and not self.closed:
            self.disk.opened.pop(self.descriptor, None)
        vars(self).pop("file", None)  # A closed file that has no name must give its space back.
        super().close()


@wraps(_real_open)
def _open(
    file: Any,
    mode: str = "r",
    buffering: int = -1,
    encoding: str | None = None,
    errors: str | None = None,
    newline: str | None = None,
    closefd: bool = True,
    opener: Callable[[Any, int], int] | None = None,
) -> Any:
    disk = _disks[Process.running]
    if not disk.holds(file):
        return _real_open(file, mode, buffering, encoding, errors, newline, closefd, opener)
    kind = mode.replace("b", "", 1).replace("+", "", 1).replace("t", "", "b" not in mode)
    if kind not in _FLAGS or ("b" in mode and encoding is not None):
        raise ValueError(f"invalid mode: {mode!r}")
    flags = _FLAGS[kind] | (os.O_RDWR if "+" in mode else os.O_RDONLY if kind == "r" else os.O_WRONLY)
    name = file if isinstance(file, int) else os.fspath(file)
    descriptor = name if isinstance(name, int) else opener(name, flags) if opener else disk.open(name, flags, 0o666)
    raw = RawFile(disk, descriptor, name, kind + "b" + "+" * ("+" in mode), closefd)
    if raw.file.node.is_folder:
        raw.close()
        raise failure(errno.EISDIR, name)
    if kind == "a":
        raw.seek(0, os.SEEK_END)
    if buffering == 0 and "b" in mode:
        return raw
    layer: Any = io.BufferedRandom if "+" in mode else io.BufferedReader if kind == "r" else io.BufferedWriter
    if "b" in mode:
        return layer(raw)
    text = io.TextIOWrapper(layer(raw), encoding, errors, newline, line_buffering=buffering == 1)
    vars(text)["mode"] = mode
    return text


def _routed(name: str, real: Callable[..., Any]) -> Callable[..., Any]:
    def call(*args: Any, **options: Any) -> Any:
        disk, subject = _disks[Process.running], args[0] if args else options.get("path", options.get("src", "."))
        given = {key: value for key, value in options.items() if value is not None}
        if disk.holds(subject) and not any(key.endswith("dir_fd") for key in given):
            return getattr(disk, name)(*args, **given)
        return real(*args, **options)

    return call


def install() -> None:
    served = [name for name in vars(Disk) if not name.startswith("_") and name in vars(os)]
    vars(os).update({name: _routed(name, vars(os)[name]) for name in served})
    vars(os)["getcwd"] = lambda: _disks[Process.running].folder
    vars(builtins)["open"] = vars(io)["open"] = _open
    if sys.version_info[:2] == (3, 13):  # There pathlib searches through a class that holds the real functions.
        for name in ("scandir", "lstat"):
            setattr(vars(glob)["_StringGlobber"], name, staticmethod(vars(os)[name]))
    for name in _BOUND_AT_IMPORT:
        if name in sys.modules:
            importlib.reload(sys.modules[name])
    tempfile.tempdir = TEMPORARY


def bypass() -> None:
    """For the SQL process, whose database is a real file."""
    vars(_disks[Process.running])["holds"] = lambda path: False
    tempfile.tempdir = None
