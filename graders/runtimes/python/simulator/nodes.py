"""The parts of a scratch disk: a file or folder, an open file, and an entry of a listing."""

import errno
import os
import posixpath
import stat
from collections.abc import Iterable
from typing import Any, Self

from graders.protocol import SECOND
from graders.runtimes.python.simulator.clocks import clocks
from graders.wire.limits import SCRATCH_BYTES, SCRATCH_FILES


def failure(number: int, path: Any = None) -> OSError:
    return OSError(number, os.strerror(number), *([] if path is None else [os.fspath(path)]))


class Quota:
    bytes = files = created = 0


class Node:
    """It counts against the quota for as long as it has a name or is open."""

    def __init__(self, quota: Quota, mode: int) -> None:
        self.quota, self.mode, self.data, self.changed = quota, mode, bytearray(), clocks.file_time()
        quota.files += 1
        self.number = quota.created = quota.created + 1
        if quota.files > SCRATCH_FILES:
            raise failure(errno.ENOSPC)

    @property
    def is_folder(self) -> bool:
        return stat.S_ISDIR(self.mode)

    def resize(self, size: int) -> None:
        growth = size - len(self.data)
        if size < 0 or self.quota.bytes + growth > SCRATCH_BYTES:
            raise failure(errno.EINVAL if size < 0 else errno.ENOSPC)
        self.data[size:] = bytes(max(0, growth))
        self.quota.bytes += growth

    def status(self) -> os.stat_result:
        times = {f"st_{kind}time": self.changed for kind in "amc"}
        exact = {f"{name}_ns": round(value * SECOND) for name, value in times.items()}
        fields = (self.mode, self.number, 0, 1, 0, 0, len(self.data), *[int(self.changed)] * 3)
        return os.stat_result(fields, {**times, **exact, "st_blksize": 4096})

    def __del__(self) -> None:
        self.quota.files -= 1
        self.quota.bytes -= len(self.data)


class OpenFile:
    def __init__(self, node: Node, flags: int) -> None:
        self.node, self.position, self.appends = node, 0, bool(flags & os.O_APPEND)
        self.can_read, self.can_write = not flags & os.O_WRONLY, bool(flags & (os.O_WRONLY | os.O_RDWR))

    def read(self, size: int) -> bytes:
        if not self.can_read:
            raise failure(errno.EBADF)
        data = bytes(self.node.data[self.position : self.position + size])
        self.position += len(data)
        return data

    def write(self, data: Any) -> int:
        if not self.can_write:
            raise failure(errno.EBADF)
        node, content = self.node, bytes(memoryview(data))
        start = len(node.data) if self.appends else self.position
        node.resize(max(len(node.data), start + len(content)))
        self.position, node.changed = start + len(content), clocks.file_time()
        node.data[start : self.position] = content
        return len(content)

    def seek(self, offset: int, whence: int) -> int:
        position = offset + (0, self.position, len(self.node.data))[whence]
        if position < 0:
            raise failure(errno.EINVAL)
        self.position = position
        return position


class Entry:
    """Stands in for os.DirEntry."""

    def __init__(self, path: str, node: Node) -> None:
        self.path, self.name, self._status = path, posixpath.basename(path), node.status()

    def stat(self, *, follow_symlinks: bool = True) -> os.stat_result:
        return self._status

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return stat.S_ISDIR(self._status.st_mode)

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return not self.is_dir()

    def is_symlink(self) -> bool:
        return False

    is_junction = is_symlink

    def __fspath__(self) -> str:
        return self.path


class Entries:
    """Stands in for what os.scandir returns."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._entries = iter(entries)

    def __next__(self) -> Entry:
        return next(self._entries)

    def __iter__(self) -> Self:
        return self

    __enter__ = __iter__

    def close(self, *error: object) -> None:
        self._entries = iter(())

    __exit__ = close
