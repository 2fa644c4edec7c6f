"""Finds and reads the files to grade."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from course_app.batch.opening import open_plain_file
from graders.authoring.exercise import load_exercise
from graders.authoring.languages import go_name
from graders.model.defects import Unreadable
from graders.model.errors import AuthorError
from graders.model.failures.endings import FileTooLarge, NotText
from graders.model.source import MAX_SOURCE_BYTES, Language, UnreadableSource, decode, language_of
from graders.model.text import printable
from graders.model.verdict import SOURCE_CHECK, CheckResult, Verdict

_LONGEST_PATH = 4096


class File(Struct, frozen=True):
    name: str  # the path as given, safe to show
    source: str = ""
    refusal: Verdict | None = None  # stands in for the verdict of a file that cannot be read
    student: str = ""  # if the names in a folder or a zip file tell
    language: Language = "python"


class Graded(Struct, frozen=True):
    file: File
    verdict: Verdict


def read_files(paths: Iterable[str], exercise: Path) -> list[File]:
    """In the order given. A folder or a zip file stands for each student's answer in it, by name."""
    files = []
    for path in paths:
        if Path(path).is_dir() or path.lower().endswith(".zip"):
            files += _handed_in(Path(path), exercise) or [_refused(path, Unreadable("empty_folder"))]
        else:
            files.append(_file(path, partial(_content, Path(path))))
    return files


def _handed_in(path: Path, exercise: Path) -> list[File]:
    from course_app.batch.students import answers  # One plain file needs neither of these.
    from course_app.batch.unpacking import unpack

    entries, entry_point, go_entry_point = unpack(path), "", None
    if entries[0].problem:
        return [_refused(str(path), entries[0].problem)]
    with suppress(AuthorError):  # Grading reports it.
        loaded = load_exercise(exercise)
        entry_point, go_entry_point = loaded.entry, go_name(loaded.starter_in("go"), loaded.entry)
    files = []
    for answer in answers(entries, entry_point, go_entry_point):
        entry, name = answer.entry, str(path.joinpath(*answer.entry.parts))
        file = _refused(name, entry.problem) if entry.problem else _file(name, partial(bytes, entry.content))
        files.append(replace(file, student=_shown(answer.student)))
    return files


def _content(path: Path) -> bytes:
    with open_plain_file(path) as file:
        return file.read(MAX_SOURCE_BYTES + 1)


def _file(path: str, read: Callable[[], bytes]) -> File:
    try:
        return File(_shown(path), decode(read()), language=language_of(path) or "python")
    except UnreadableSource as error:
        return _refused(path, error.defect)


def _refused(path: str, reason: Unreadable) -> File:
    if reason.kind not in ("too_large", "not_text"):
        reason = replace(reason, path=_shown(path), names=tuple(map(_shown, reason.names)))
        return File(_shown(path), refusal=Verdict.not_judged(reason))
    # The learner caused a file that is too large or not text, so it fails as a syntax error does.
    failure = NotText() if reason.kind == "not_text" else FileTooLarge(MAX_SOURCE_BYTES // 1024)
    result = CheckResult(SOURCE_CHECK, False, failure, language=language_of(path) or "python")
    return File(_shown(path), refusal=Verdict("failed", (result,), ()))


def _shown(text: str) -> str:
    return printable(text, _LONGEST_PATH)
