"""CSV in which no cell runs as a formula. Every CSV that we hand out is written here."""

import csv
import io
import re
from collections.abc import Iterable
from functools import cache

Cell = str | int | float | None

# Where the list separator is ";", Excel ignores our quotes and starts a cell after any ";" or line break.
_FORMULA_START = re.compile(r'(?:^|(?<=[;\t\r\n]))(?=[ "]*[=+\-@\uff1d\uff0b\uff0d\uff20])|^(?=[\t\r\n])')


def csv_text(rows: Iterable[Iterable[Cell]]) -> str:
    """For standard output. Numbers stay numbers; text that would run gets an apostrophe before it."""
    output, defused = io.StringIO(), cache(_defused)  # A gradebook repeats a few words thousands of times.
    csv.writer(output).writerows([defused(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return output.getvalue()


def csv_file(rows: Iterable[Iterable[Cell]]) -> bytes:
    """For a file or a download: with the byte order mark that tells Excel that this is UTF-8."""
    return csv_text(rows).encode("utf-8-sig", errors="replace")


def _defused(text: str) -> str:
    return _FORMULA_START.sub("'", text)
