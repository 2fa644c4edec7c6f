"""Reading rows that were typed or pasted. Unlike a file, they may have no headings, and each its own separator."""

import csv
import re
from collections.abc import Sequence

from course_app.classes.roster_columns import Header, best_header
from course_app.classes.roster_file import MAX_ROWS, RosterRow, read_roster, read_row, split_lines, without_repeats
from course_app.platform.forms.refusals import Refused

# These headings add nothing to what the rows show, and are often left above rows of another shape.
PLAIN_HEADINGS = re.compile(r"^ *name *, *e-?mail *(?=\r?$)", re.IGNORECASE | re.MULTILINE)
NAME_THEN_EMAIL = Header(0, ",", ("Name", "Email"), name=(0,), email=(1,), other_email=(), login=())


def read_pasted(text: str) -> list[RosterRow]:
    text = PLAIN_HEADINGS.sub("", text)
    lines = split_lines(text)
    first_student = next((number for number, line in enumerate(lines) if "@" in line), None)
    if first_student is None:
        raise Refused("typed", "No row holds an email address. Write one student a line: Al Ng, al@example.edu")
    header = best_header(lines[:first_student])
    if header and not (header.email or header.name):  # "Ismail Khan" holds "mail", and is no heading.
        header = None
    if header and header.separator in lines[first_student]:
        return read_roster(text)
    numbered = [(number, line.strip()) for number, line in enumerate(lines, 1) if line.strip()]
    if len(numbered) > MAX_ROWS:
        raise Refused("typed", f"There are over {MAX_ROWS:,} rows. Import them in parts.")
    rows = (_read_line(number, line) for number, line in numbered if not header or line != _text_of(header, lines))
    return without_repeats(row for row in rows if row)


def _text_of(header: Header, lines: Sequence[str]) -> str:
    return lines[header.line - 1].strip()


def _read_line(number: int, line: str) -> RosterRow | None:
    """The cell with an @ is the address. The other cells are the name, but for ids and marks, which hold digits."""
    separator = next((each for each in "\t;|," if each in line), "," if "<" in line else " ")
    cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator, skipinitialspace=True))
    addresses = [cell for cell in cells if "@" in cell]
    if line.count("@") > 1:
        return RosterRow(number, "", line[:100], "More than one address. Put each student on a line of their own.")
    name = " ".join(cell for cell in cells if "@" not in cell and not any(map(str.isdigit, cell)))
    if addresses and "<" in addresses[0] and name:  # A comma has split "Núñez, Zoë <zoe@example.edu>".
        name, addresses = "", [line]
    return read_row(number, [name, "".join(addresses)], NAME_THEN_EMAIL, email_column=1)
