"""Reading a course's .po files. Whatever is wrong with one becomes a problem with its line."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from course_app.course.problems import Problem
from graders.words.catalogues import Key, forms_of, key_of, parse_po

if TYPE_CHECKING:
    from polib import POEntry, POFile

MAX_PO_BYTES = 8 * 1024 * 1024

_UNCLOSED_TEXT = re.compile(r'^[ \t]*(?:msg\S+[ \t]+)?"(?:[^"\\\n]|\\.)*$', re.MULTILINE)
_SYNTAX = 'Write an entry as `msgid "…"` and `msgstr "…"`, with `\\"` for a quotation mark inside the text.'


class UnreadablePo(Exception):
    def __init__(self, path: Path, line: int, message: str, remedy: str) -> None:
        self.problem = Problem(path, line, message, remedy)
        super().__init__(str(self.problem))


def is_filled(entry: "POEntry") -> bool:
    return any(text.strip() for text in forms_of(entry))


def read_po_file(path: Path) -> "POFile":
    text = _text_of(path)
    if unclosed := _UNCLOSED_TEXT.search(text):  # polib would take the last letter for the quotation mark.
        line = text.count("\n", 0, unclosed.start()) + 1
        raise UnreadablePo(path, line, "This text has no closing quotation mark.", _SYNTAX)
    try:
        entries = parse_po(text)
    except (OSError, ValueError) as error:
        named = re.search(r"\(line (\d+)\)", str(error))
        raise UnreadablePo(path, int(named[1]) - 1 if named else 1, "This line cannot be read.", _SYNTAX) from error
    seen: dict[Key, int] = {}
    for entry in entries:
        entry.linenum = max(1, entry.linenum - 1)
        if not entry.obsolete and (first := seen.setdefault(key_of(entry), entry.linenum)) != entry.linenum:
            raise UnreadablePo(path, entry.linenum, f"This entry repeats that of line {first}.", "Remove one of them.")
    return entries


def _text_of(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_PO_BYTES:
            raise UnreadablePo(path, 1, "This file is over 8 MiB.", "Remove the old entries, which begin with `#~`.")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise UnreadablePo(
            path, line, "This file is not UTF-8 text.", "Save it again with the encoding UTF-8."
        ) from error
    except OSError as error:
        raise UnreadablePo(
            path, 1, f"This file cannot be read: {error.strerror}.", "Correct its permissions."
        ) from error
