"""One task serves every language. A passage between `<python>` tags or `<go>` tags is for that language alone."""

import re
from typing import NamedTuple

from course_app.course.markdown import Report
from graders.model.source import LANGUAGES, Language

_TAG_OR_BREAK = re.compile(rf"(</?(?:{'|'.join(LANGUAGES)})>|\n)")
_EMPTY_LINE = re.compile(r"[\s>]*(([-*+]|\d+[.)])\s*)?")  # It may be in a quote, or be an item of a list.


class Line(NamedTuple):
    number: int  # in the author's file
    text: str


def lines_in(language: Language, text: str, report: Report) -> list[Line]:
    """The text without the tags and the other languages' passages. A line that this leaves empty is left out."""
    lines: list[Line] = []
    number, line, has_tag = 1, Line(1, ""), False
    opening: Line | None = None
    for index, piece in enumerate(_TAG_OR_BREAK.split(f"{text}\n")):
        is_shown = opening is None or opening.text == f"<{language}>"
        if index % 2 == 0:
            line = Line(line.number, line.text + piece) if is_shown else line
        elif piece == "\n":
            number += 1
            if is_shown:
                if not (has_tag and _EMPTY_LINE.fullmatch(line.text)):
                    lines.append(line)
                line, has_tag = Line(number, ""), False
        else:
            opening, has_tag = _after_tag(opening, Line(number, piece), report), True
    if opening:
        _report_unclosed(opening, report)
    return lines


def _after_tag(opening: Line | None, tag: Line, report: Report) -> Line | None:
    """The tag that is open after this one."""
    if not tag.text.startswith("</"):
        if opening:
            _report_unclosed(opening, report)
        return tag
    if opening is None or opening.text != tag.text.replace("/", ""):
        report(tag.number, f"This `{tag.text}` closes nothing.", "Remove it, or correct the tag that it should close.")
    return None


def _report_unclosed(tag: Line, report: Report) -> None:
    report(tag.number, f"This `{tag.text}` is never closed.", f"Close it with `{tag.text.replace('<', '</')}`.")
