"""One process's private files, held in memory. A method that has the name of a function in `os` stands in for it."""

import errno
import itertools
import os
import posixpath
import stat
from typing import Any

from graders.protocol import SECOND
from graders.runtimes.python.simulator.clocks import clocks
from graders.runtimes.python.simulator.nodes import Entries, Entry, Node, OpenFile, Quota, failure
from graders.wire.limits import SCRATCH_OPEN_FILES

_ROOTS = HOME, TEMPORARY = "/home/submission", "/tmp"
FIRST_DESCRIPTOR = 1_000_000_000  # far from any real one, and from those of sockets


class Disk:
    def __init__(self) -> None:
        self.quota, self.folder = Quota(), HOME
        self.nodes = {root: Node(self.quota, stat.S_IFDIR | 0o700) for root in _ROOTS}
        self.opened: dict[int, OpenFile] = {}
        self._descriptors = itertools.count(FIRST_DESCRIPTOR)

    @property
    def is_untouched(self) -> bool:
        return self.quota.created == len(_ROOTS) and self.folder == HOME

    def holds(self, path: Any) -> bool:
        """Deeper in /tmp it holds only folders of its own, since the libraries may really be installed there."""
        if isinstance(path, int):
            return path >= FIRST_DESCRIPTOR
        if not path or not isinstance(path, str | bytes | os.PathLike):
            return False
        name = self._name(path)
        if name.startswith(f"{TEMPORARY}/"):
            top, _, rest = name.removeprefix(f"{TEMPORARY}/").partition("/")
            return not rest or f"{TEMPORARY}/{top}" in self.nodes
        return name in _ROOTS or name.startswith(f"{HOME}/")

    def wipe(self) -> None:
        """Frees the memory, although a file object of the dead process may linger."""
        for node in [*self.nodes.values(), *(file.node for file in self.opened.values())]:
            node.resize(0)

    def file(self, descriptor: int) -> OpenFile:
        if descriptor not in self.opened:
            raise failure(errno.EBADF)
        return self.opened[descriptor]

    def open(self, path: Any, flags: int, mode: int = 0o777) -> int:
        if len(self.opened) >= SCRATCH_OPEN_FILES:
            raise failure(errno.EMFILE, path)
        is_new = flags & os.O_CREAT and (flags & os.O_EXCL or self._name(path) not in self.nodes)
        file = OpenFile(self._create(path, stat.S_IFREG | mode) if is_new else self._find(path), flags)
        if file.node.is_folder and file.can_write:
            raise failure(errno.EISDIR, path)
        if flags & os.O_TRUNC and file.can_write:
            file.node.resize(0)
        self.opened[descriptor := next(self._descriptors)] = file
        return descriptor

    def close(self, fd: int) -> None:
        self.file(fd)
        del self.opened[fd]

    def read(self, fd: int, length: int) -> bytes:
        return self.file(fd).read(length)

    def write(self, fd: int, data: Any) -> int:
        return self.file(fd).write(data)

    def lseek(self, fd: int, position: int, whence: int) -> int:
        return self.file(fd).seek(position, whence)

    def truncate(self, path: Any, length: int) -> None:
        self._find(path).resize(length)

    def stat(self, path: Any, *, follow_symlinks: bool = True) -> os.stat_result:
        return self._find(path).status()

    def fsync(self, fd: int) -> None:
        self.file(fd)

    def access(self, path: Any, mode: int, **options: bool) -> bool:
        return self._name(path) in self.nodes

    def chmod(self, path: Any, mode: int, *, follow_symlinks: bool = True) -> None:
        node = self._find(path)
        node.mode = stat.S_IFMT(node.mode) | stat.S_IMODE(mode)

    def utime(self, path: Any, times: Any = None, *, ns: Any = None, follow_symlinks: bool = True) -> None:
        self._find(path).changed = times[1] if times else ns[1] / SECOND if ns else clocks.file_time()

    def listxattr(self, path: Any, *, follow_symlinks: bool = True) -> list[str]:
        return []

    def mkdir(self, path: Any, mode: int = 0o777) -> None:
        self._create(path, stat.S_IFDIR | mode)

    def chdir(self, path: Any) -> None:
        self.listdir(path)
        self.folder = self._name(path)

    def listdir(self, path: Any = ".") -> list[str]:
        if not self._find(path).is_folder:
            raise failure(errno.ENOTDIR, path)
        folder = self._name(path)
        return sorted(own for parent, own in map(posixpath.split, self.nodes) if parent == folder)

    def scandir(self, path: Any = ".") -> Entries:
        paths = [posixpath.join(os.fsdecode(path), name) for name in self.listdir(path)]
        return Entries([Entry(each, self._find(each)) for each in paths])

    def unlink(self, path: Any) -> None:
        if self._find(path).is_folder:
            raise failure(errno.EISDIR, path)
        del self.nodes[self._name(path)]

    def rmdir(self, path: Any) -> None:
        if self.listdir(path):
            raise failure(errno.ENOTEMPTY, path)
        self._require_parent(path)
        del self.nodes[self._name(path)]

    def rename(self, src: Any, dst: Any) -> None:
        node, old, new = self._find(src), self._name(src), self._name(dst)
        self._require_parent(src)
        self._require_parent(dst)
        if new.startswith(f"{old}/"):
            raise failure(errno.EINVAL, src)
        if new in self.nodes and new != old:
            (self.rmdir if node.is_folder else self.unlink)(dst)
        for name in [name for name in self.nodes if name == old or name.startswith(f"{old}/")]:
            self.nodes[new + name.removeprefix(old)] = self.nodes.pop(name)

    lstat = fstat = stat
    ftruncate, fdatasync, fchmod, remove, replace = truncate, fsync, chmod, unlink, rename

    def _name(self, path: Any) -> str:
        return posixpath.normpath(posixpath.join(self.folder, os.fsdecode(path)))

    def _find(self, path: Any) -> Node:
        if isinstance(path, int):
            return self.file(path).node
        if (node := self.nodes.get(self._name(path))) is None:
            raise failure(errno.ENOENT, path)
        return node

    def _require_parent(self, path: Any) -> None:
        if not self.holds(parent := posixpath.dirname(self._name(path))):
            raise failure(errno.EPERM, path)
        if parent not in self.nodes or not self.nodes[parent].is_folder:
            raise failure(errno.ENOTDIR if parent in self.nodes else errno.ENOENT, path)

    def _create(self, path: Any, mode: int) -> Node:
        if (name := self._name(path)) in self.nodes:
            raise failure(errno.EEXIST, path)
        self._require_parent(path)
        node = self.nodes[name] = Node(self.quota, mode & ~0o022)
        return node
