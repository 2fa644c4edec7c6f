"""Finds and reads the files to grade."""

import os
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from graders.model.defects import Unreadable
from graders.model.failures.endings import FileTooLarge, NotText
from graders.model.source import MAX_SOURCE_BYTES, UnreadableSource, read_source
from graders.model.text import printable
from graders.model.verdict import SOURCE_CHECK, CheckResult, Verdict

_LONGEST_PATH = 4096
_NOT_SUBMISSIONS = ("__pycache__", "__MACOSX", "site-packages")


class File(Struct, frozen=True):
    name: str  # the path as given, safe to show
    source: str = ""
    refusal: Verdict | None = None  # stands in for the verdict of a file that cannot be read


class Graded(Struct, frozen=True):
    file: File
    verdict: Verdict


def read_files(paths: Iterable[str]) -> list[File]:
    """In the order given. A folder stands for the Python files in it and below it, by name."""
    files = []
    for path in paths:
        if not Path(path).is_dir():
            files.append(_read(path))
        elif found := _python_files(Path(path)):
            files += [_read(str(file)) for file in found]
        else:
            files.append(_not_graded(path, Unreadable("empty_folder")))
    return files


def _python_files(folder: Path) -> list[Path]:
    """Includes each folder that cannot be listed, so that it is reported instead of skipped."""
    found: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=lambda error: found.append(Path(error.filename))):
        folders[:] = [name for name in folders if not name.startswith(".") and name not in _NOT_SUBMISSIONS]
        found.extend(Path(parent, name) for name in names if name.lower().endswith(".py") and not name.startswith("."))
    return sorted(found)


def _read(path: str) -> File:
    try:
        return File(_shown(path), read_source(Path(path)))
    except UnreadableSource as error:
        if error.defect.kind == "system":
            return _not_graded(path, error.defect)
        # The learner caused a file that is too large or not text, so it fails as a syntax error does.
        failure = NotText() if error.defect.kind == "not_text" else FileTooLarge(MAX_SOURCE_BYTES // 1024)
        return File(_shown(path), refusal=Verdict("failed", (CheckResult(SOURCE_CHECK, False, failure),), ()))


def _not_graded(path: str, reason: Unreadable) -> File:
    return File(_shown(path), refusal=Verdict.not_judged(replace(reason, path=_shown(path))))


def _shown(text: str) -> str:
    return printable(text, _LONGEST_PATH)
