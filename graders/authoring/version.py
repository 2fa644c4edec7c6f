"""Digests of what can change a verdict, besides an exercise's starter and checks."""

import hashlib
import os
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from graders.protocol import ON_OFFER

_ENGINE = Path(__file__).parents[1]
# The exercise reads the first two itself. The rest are prose and sample answers, which no check looks at.
_NOT_FOR_CHECKS = {"starter.py", "checks.py", "task.md", "solution.py", "solution.go", "accepted", "mistakes"}


@cache
def engine_digest() -> str:
    """Of the engine's code with its shared rules, the Python that runs answers, and the libraries on offer.

    Left out are report/ and words/, because rewording a sentence changes no verdict, and fixture/, which makes none.
    """
    from importlib.metadata import version  # slow to import, and `retrylab grade` never gets here

    code = _digest(
        _ENGINE,
        (path for path in _files(_ENGINE, skipped={"report", "words", "fixture"}) if path.suffix in (".py", ".go")),
    )
    return " ".join([code, str(sys.version_info[:2]), *map(version, ON_OFFER)])


def folder_digest(exercise: Path) -> str:
    return _digest(exercise, files_for_checks(exercise))


def files_for_checks(exercise: Path) -> Iterator[Path]:
    """Translations are not among them."""
    return _files(exercise, skipped=_NOT_FOR_CHECKS | {path.name for path in exercise.glob("*.po")})


def _files(folder: Path, skipped: set[str]) -> Iterator[Path]:
    """Leaves out caches and what editors leave behind, which differ between two copies of one course."""
    for entry in os.scandir(folder):
        if entry.name in skipped or entry.name.startswith((".", "#")) or entry.name.endswith(("~", "__pycache__")):
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _files(Path(entry.path), set())
        elif entry.is_file() and os.access(entry.path, os.R_OK):
            yield Path(entry.path)


def _digest(root: Path, paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in sorted(paths):
        content = path.read_bytes().replace(b"\r\n", b"\n")
        digest.update(b"%b\0%b\0" % (os.fsencode(path.relative_to(root).as_posix()), content))
    return digest.hexdigest()
