"""Finds each student's answer among the files that a class handed in."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct

from course_app.batch.unpacking import REPOSITORY, UnpackedEntry
from graders.model.defects import Unreadable
from graders.model.source import Language, language_of

# How Canvas and Moodle name each student's files. Both give a name, then an id.
_CANVAS = re.compile(r"(?P<name>\w*?)_?(?:LATE_)?(?P<id>(?<=_)\d+|anon_[^\W_]+)_(?:\d+_|text\.html$|link\.html$)")
_MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_")
# Beside the students' files, these are the instructor's or the platform's.
_PAPERWORK = {
    "",
    ".txt",
    ".md",
    ".csv",
    ".xlsx",
    ".xml",
    ".json",
    ".html",
    ".log",
    ".toml",
    ".ini",
    ".yml",
    ".pyc",
    ".mod",
    ".sum",
}
_MOST_NAMES_SHOWN = 5

_Definitions = dict[Language, re.Pattern[bytes]]  # what defines the entry point, in each language of the exercise


class HandedIn(Struct, frozen=True):
    entry: UnpackedEntry  # the file to grade, or else the work that holds none, with the reason as its problem
    student: str = ""  # if the names of the files tell


def answers(
    entries: Sequence[UnpackedEntry], entry_point: str, go_entry_point: str | None = None
) -> Iterator[HandedIn]:
    """Every file or folder at the top level is one student's, unless it is paperwork."""
    name = re.escape(entry_point.encode())
    in_python = rb"^(?:\xef\xbb\xbf)?(?:(?:async +)?(?:def|class) +%b\b|%b *=)" % (name, name)
    definitions: _Definitions = {"python": re.compile(in_python, re.MULTILINE)}
    if go_entry_point:
        definitions["go"] = re.compile(rb"^func +%b\b" % go_entry_point.encode(), re.MULTILINE)
    level = _top_level(entries)
    owners = _owners({entry.parts[level] for entry in entries if len(entry.parts) > level})
    works = defaultdict[str, list[UnpackedEntry]](list)
    for entry in entries:
        if len(entry.parts) > level and entry.parts[level] != REPOSITORY:
            works[owners.get(entry.parts[level], entry.parts[level])].append(entry)
    for owner, work in works.items():
        is_named = work[0].parts[level] in owners or any(entry.parts[-1] == REPOSITORY for entry in work)
        yield from _in_work(work, level, owner if is_named else "", definitions)


def _top_level(entries: Sequence[UnpackedEntry]) -> int:
    """Goes down through any folder or zip file that only wraps the rest."""
    level = 0
    while True:
        below = [entry.parts[level:] for entry in entries if len(entry.parts) > level]
        names = {parts[0] for parts in below}
        is_one_students = _owners(names) or any(parts[1:] == (REPOSITORY,) for parts in below)
        if len(names) != 1 or is_one_students or all(len(parts) == 1 for parts in below):
            return level
        level += 1


def _owners(names: set[str]) -> dict[str, str]:
    """The student that each of these names belongs to, if a learning platform made it."""
    matches = [match for name in names if (match := _MOODLE.match(name))]
    if not matches:
        matches = [match for name in names if (match := _CANVAS.match(name))]
        # Canvas gives each file an id of its own, which tells its names from `hw_1_2_ann.py` and `hw_1_2_bo.py`.
        if len({match[0] for match in matches}) < len(matches):
            return {}
    return {match.string: " ".join(filter(None, match.group("name", "id"))) for match in matches}


def _in_work(work: list[UnpackedEntry], level: int, student: str, definitions: _Definitions) -> list[HandedIn]:
    files = [entry for entry in work if not entry.is_folder]
    code = [entry for entry in files if language_of(entry.parts[-1]) in definitions]
    unread = [entry for entry in files if entry.problem and (entry in code or entry.suffix in (".zip", ""))]
    whole = UnpackedEntry(work[0].parts[: level + 1])
    if not student and files == work and work[0].parts == whole.parts and not code and not unread:
        is_paperwork = whole.suffix in _PAPERWORK
        return [] if is_paperwork else [HandedIn(UnpackedEntry(whole.parts, problem=Unreadable("not_python")))]
    defining = [entry for entry in code or files if _defines(entry, definitions)]
    # A copy of the answer, such as the same file inside a zip, is no second answer.
    distinct = list({entry.content: entry for entry in reversed(defining)}.values())[::-1]
    if not student and (len(defining) != 1 or unread) and (code or unread):
        # This may be a folder of several students' files, so each gets a result.
        return [HandedIn(entry) for entry in files if entry in code or entry in unread]
    candidates = distinct or unread[:1] or [entry for entry in code if not _is_support(entry)]
    if len(candidates) == 1:
        return [HandedIn(candidates[0], student)]
    shown = tuple(entry.parts[-1] for entry in (distinct or code or files)[:_MOST_NAMES_SHOWN])
    problem = Unreadable(
        "several_answers" if distinct else "no_answer" if code else "no_python" if files else "empty_folder",
        names=shown,
    )
    return [HandedIn(UnpackedEntry(whole.parts, problem=problem), student)]


def _defines(entry: UnpackedEntry, definitions: _Definitions) -> bool:
    return bool(definitions.get(language_of(entry.parts[-1]) or "python", definitions["python"]).search(entry.content))


def _is_support(entry: UnpackedEntry) -> bool:
    return bool(re.search(r"(^|_)(test_.*|test|conftest|setup|__init__)\.py$|_test\.go$", entry.parts[-1]))
