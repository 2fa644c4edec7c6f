"""Lists what a folder or a zip file holds, zip files inside included. Nothing is written to disk."""

import io
import os
import stat
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from msgspec import Struct

from course_app.batch.opening import open_plain_file
from graders.model.defects import Unreadable
from graders.model.source import MAX_SOURCE_BYTES, SUFFIXES, UnreadableSource
from graders.wire.limits import MIB

DEEPEST_ZIP = 3
LONGEST_INDEX_BYTES = 8 * MIB  # of the list of names at the end of a zip file, which is read whole
# The most files and unpacked bytes: of a zip file on disk, and of each one inside it.
OUTER_LIMITS, INNER_LIMITS = (20_000, 1024 * MIB), (2_000, 64 * MIB)
_MAY_HOLD_SOURCE = (*SUFFIXES.values(), ".txt", "")
_NOT_WORK = {"__pycache__", "__MACOSX", "site-packages", "venv", "node_modules", "Thumbs.db", "desktop.ini"}
REPOSITORY = ".git"

Parts = tuple[str, ...]


class UnpackedEntry(Struct, frozen=True):
    parts: Parts
    is_folder: bool = False  # A zip file that could be opened counts as one.
    content: bytes = b""  # only of a file that may hold source, and cut just past the limit
    problem: Unreadable | None = None

    @property
    def suffix(self) -> str:
        return _suffix(self.parts[-1])


@dataclass
class _Allowance:
    files: int
    size: int
    outer: "_Allowance | None" = None

    def spend(self, files: int, size: int) -> None:
        if files > self.files or size > self.size:
            raise UnreadableSource(Unreadable("zip_too_large"))
        if self.outer:
            self.outer.spend(files, size)
        self.files, self.size = self.files - files, self.size - size


class _ShortReads(io.BufferedReader):
    """ZipFile reads the list of names in one piece, and parses it before anyone can count them."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > LONGEST_INDEX_BYTES:
            raise UnreadableSource(Unreadable("zip_too_large"))
        return super().read(size)


def unpack(path: Path) -> list[UnpackedEntry]:
    """Sorted by path. The first entry, with no parts, is the folder or zip file itself."""
    return sorted(_in_folder(path) if path.is_dir() else _in_file(path, (), is_zip=True), key=lambda each: each.parts)


def _in_folder(root: Path) -> Iterator[UnpackedEntry]:
    unread: list[Parts] = [()]
    while unread:
        parts = unread.pop()
        try:
            children = list(os.scandir(root.joinpath(*parts)))
        except OSError as error:
            yield UnpackedEntry(parts, problem=Unreadable("system", error.strerror or ""))
            continue
        yield UnpackedEntry(parts, is_folder=True)
        for child in children:
            if child.name == REPOSITORY:
                yield UnpackedEntry((*parts, REPOSITORY), is_folder=True)
            elif not _is_work(child.name):
                continue
            elif child.is_dir(follow_symlinks=False):
                unread.append((*parts, child.name))
            else:
                yield from _in_file(Path(child), (*parts, child.name), is_zip=_suffix(child.name) == ".zip")


def _in_file(path: Path, parts: Parts, *, is_zip: bool) -> list[UnpackedEntry]:
    try:
        with open_plain_file(path) as file:
            if is_zip:
                return _in_zip(file, parts, _Allowance(*OUTER_LIMITS), depth=1)
            return [UnpackedEntry(parts, content=file.read(_bytes_to_read(path.name)))]
    except UnreadableSource as error:
        return [UnpackedEntry(parts, problem=error.defect)]


def _in_zip(file: io.BufferedIOBase, parts: Parts, allowance: _Allowance, depth: int) -> list[UnpackedEntry]:
    try:
        archive = ZipFile(_ShortReads(file))
    except (BadZipFile, NotImplementedError, UnicodeDecodeError, OverflowError):
        raise UnreadableSource(Unreadable("zip_damaged")) from None
    members, folders = {}, {parts}
    for member in archive.infolist():
        # Some Windows programs write backslashes.
        path = member.filename.replace("\\", "/")
        names = tuple(name for name in path.split("/") if name not in ("", ".", ".."))
        skipped = next((index for index, name in enumerate(names) if not _is_work(name)), None)
        if skipped is not None:
            folders.add(parts + names[: skipped + (names[skipped] == REPOSITORY)])
        elif path.endswith("/"):
            folders.add(parts + names)
        elif names:
            members[member] = parts + names
    # ZipFile never returns more than the size that a member declares.
    allowance.spend(len(members), sum(min(m.file_size, _bytes_to_read(path[-1])) for m, path in members.items()))
    entries = [UnpackedEntry(folder, is_folder=True) for folder in folders]
    for member, names in members.items():
        try:
            content = _read_member(archive, member, _bytes_to_read(names[-1]))
            if _suffix(names[-1]) != ".zip":
                entries.append(UnpackedEntry(names, content=content))
            elif depth == DEEPEST_ZIP or member.file_size > len(content):
                entries.append(UnpackedEntry(names, problem=Unreadable("zip_too_large")))
            else:
                inner = _Allowance(*INNER_LIMITS, allowance) if depth == 1 else allowance
                entries += _in_zip(io.BytesIO(content), names, inner, depth + 1)
        except UnreadableSource as error:
            entries.append(UnpackedEntry(names, problem=error.defect))
    return entries


def _read_member(archive: ZipFile, member: ZipInfo, size: int) -> bytes:
    if stat.S_ISLNK(member.external_attr >> 16):
        raise UnreadableSource(Unreadable("link"))
    if not size:
        return b""
    # The other methods unpack a whole block at once, which may fill the memory.
    if member.flag_bits & 1 or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise UnreadableSource(Unreadable("zip_locked"))
    try:
        with archive.open(member) as file:
            return b"".join(file.read(min(MIB, size - done)) for done in range(0, size, MIB))
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, UnicodeDecodeError, ValueError):
        raise UnreadableSource(Unreadable("zip_damaged")) from None


def _bytes_to_read(name: str) -> int:
    suffix = _suffix(name)
    return INNER_LIMITS[1] if suffix == ".zip" else MAX_SOURCE_BYTES + 1 if suffix in _MAY_HOLD_SOURCE else 0


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def _is_work(name: str) -> bool:
    return not name.startswith(".") and name not in _NOT_WORK
