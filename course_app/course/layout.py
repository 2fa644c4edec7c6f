"""Where a course keeps its files, and how a file's name gives its id."""

import re
import unicodedata
from pathlib import Path

from graders.model.source import SUFFIXES, Language

INTRODUCTION = "readme.md"
GLOSSARY = "glossary.md"
ID_RULE = "An id has up to 64 letters, digits, hyphens and underscores."

_NUMBERED = re.compile(r"([0-9]+)[-_](.+)")


def lesson_id(path: Path) -> str:
    """`04-errors.md` and `errors.md` are both the lesson `errors`."""
    numbered = _NUMBERED.fullmatch(path.stem)
    return unicodedata.normalize("NFC", numbered[2] if numbered else path.stem)


def lesson_number(path: Path) -> int | None:
    numbered = _NUMBERED.fullmatch(path.stem)
    return int(numbered[1]) if numbered else None


def lesson_paths(folder: Path) -> list[Path]:
    """In course order: by number, and then the files that have none, by name."""
    paths = [path for path in markdown_files(folder) if path.name.lower() not in (INTRODUCTION, GLOSSARY)]
    return sorted(paths, key=lambda path: (lesson_number(path) is None, lesson_number(path) or 0, path.name))


def special_path(folder: Path, name: str) -> Path | None:
    return next((path for path in markdown_files(folder) if path.name.lower() == name), None)


def exercise_folders(folder: Path) -> list[Path]:
    return [path for path in listing(folder / "exercises") if path.is_dir()]


def sample_paths(exercise_folder: Path, kind: str, language: Language = "python") -> list[Path]:
    """The files in an exercise's `accepted` or `mistakes` folder."""
    return [path for path in listing(exercise_folder / kind) if path.suffix == SUFFIXES[language]]


def helper_paths(folder: Path) -> list[Path]:
    """The modules and packages that any check or scenario may import. Those inside an exercise are its own."""
    lessons, exercises = folder / "lessons", folder / "exercises"
    others = {
        lessons,
        exercises,
        *exercise_folders(folder),
        *(path.with_suffix(".py") for path in lesson_paths(folder)),
    }
    paths = {path for home in (folder, lessons, exercises) for path in home.glob("[!.]*")} - others
    return sorted(path for path in paths if path.suffix == ".py" or (path.is_dir() and any(path.glob("*.py"))))


def misnamed_lessons(folder: Path) -> list[Path]:
    """Notepad adds `.txt` to the name that it is given, and Windows hides that ending."""
    return [path for path in listing(folder / "lessons") if path.name.lower().endswith(".md.txt")]


def is_id(text: str) -> bool:
    return 0 < len(text) <= 64 and all(map(is_word_character, text))


def is_word_character(character: str) -> bool:
    # Combining marks count, because Burmese and Devanagari write their vowels with them.
    return character in "-_" or unicodedata.category(character)[0] in "LMN"


def is_ignored(name: str) -> bool:
    """Editors' backups, caches, and drafts that an author has put aside."""
    return name.startswith((".", "_", "~", "#"))


def markdown_files(folder: Path) -> list[Path]:
    return [path for path in listing(folder / "lessons") if path.suffix.lower() == ".md"]


def listing(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not is_ignored(path.name)) if folder.is_dir() else []
