"""Spreads a translated comment over as many lines as its original has."""

import re

from course_app.course.scripts import IDEOGRAPHS, WIDE_PUNCTUATION
from graders.words.writing import columns

# A line may end at a space or between two ideographs, but not inside backticks or before punctuation.
_PIECE = re.compile(rf"(?:`[^`]*`|[^ ])+?(?: +|$|(?<=[{IDEOGRAPHS}{WIDE_PUNCTUATION}])(?=[{IDEOGRAPHS}]))")


def wrap_into(text: str, count: int) -> list[str]:
    """Lines of about the same width. The last are empty if the text has too few words."""
    pieces = _PIECE.findall(text)
    lines, done, total = [""] * count, 0, sum(map(columns, pieces))
    index = 0
    for piece in pieces:
        if lines[index] and index < count - 1 and done + columns(piece) / 2 > total * (index + 1) / count:
            index += 1
        lines[index] += piece
        done += columns(piece)
    return [line.rstrip(" ") for line in lines]
