"""Reading rows that were typed or pasted. Unlike a file, they may have no headings, and each its own separator."""

import csv
import re
from collections.abc import Sequence

from course_app.classes.roster_cells import is_address
from course_app.classes.roster_columns import Header, best_header
from course_app.classes.roster_file import MAX_ROWS, RosterRow, read_roster, read_row, split_lines, without_repeats
from course_app.platform.forms.refusals import Refused
from course_app.platform.words import say

# These headings add nothing to what the rows show, and are often left above rows of another shape.
PLAIN_HEADINGS = re.compile(r"^ *name *, *e-?mail *(?=\r?$)", re.IGNORECASE | re.MULTILINE)
NAME_THEN_EMAIL = Header(0, ",", ("Name", "Email"), name=(0,), address=1)


def read_pasted(text: str, domain: str = "") -> list[RosterRow]:
    text = PLAIN_HEADINGS.sub("", text) if "@" in text else text
    lines = split_lines(text)
    header = best_header(lines)
    if header and not (header.email or header.login or header.name):  # It may be a student who has no address.
        header = None
    if header and any(map(_holds_address, lines[: header.line - 1])):
        header = None
    first_student = next((line for line in lines[header.line if header else 0 :] if "@" in line), None)
    if header and (first_student is None or header.separator in first_student):
        return read_roster(text, domain)
    if first_student is None:
        raise Refused("typed", say("No row holds an email address. Write one student a line: Al Ng, al@example.edu"))
    numbered = [(number, line.strip()) for number, line in enumerate(lines, 1) if line.strip()]
    if len(numbered) > MAX_ROWS:
        raise Refused("typed", say("There are over {limit} rows. Import them in parts.", limit=MAX_ROWS))
    rows = (_read_line(number, line) for number, line in numbered if not header or line != _text_of(header, lines))
    return without_repeats(row for row in rows if row)


def _holds_address(line: str) -> bool:
    return any(map(is_address, re.split(r"[\s,;|]", line)))


def _text_of(header: Header, lines: Sequence[str]) -> str:
    return lines[header.line - 1].strip()


def _read_line(number: int, line: str) -> RosterRow | None:
    """The cell with an @ is the address. The other cells are the name, but for ids and marks: they hold digits or #."""
    separator = next((each for each in "\t;|," if each in line), "," if "<" in line else " ")
    cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator, skipinitialspace=True))
    addresses = [cell for cell in cells if "@" in cell]
    if line.count("@") > 1:
        return RosterRow(number, "", line[:100], say("More than one address. Put each student on a line of their own."))
    name = " ".join(cell for cell in cells if not re.search(r"[@#\d]", cell))
    if addresses and "<" in addresses[0] and name:  # A comma has split "Núñez, Zoë <zoe@example.edu>".
        name, addresses = "", [line]
    return read_row(number, [name, "".join(addresses)], NAME_THEN_EMAIL)
