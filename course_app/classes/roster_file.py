"""Reading a roster from CSV, as spreadsheets and LMS exports save it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from course_app.accounts.rules import MAX_EMAIL, normal_email, normal_name
from course_app.classes.roster_columns import Header, find_header
from course_app.platform.forms.refusals import Refused

MAX_BYTES = 2_000_000
MAX_ROWS = 10_000
NOT_AN_ADDRESS = "This is not an email address, such as ada@example.org."
HOW_TO_SAVE = 'In your spreadsheet choose Save As (or Download), then "CSV UTF-8", and import that file.'

# Canvas and Google Classroom put these among the students of a grade export, and people add the last two.
NOT_STUDENTS = {"points possible", "manual posting", "muted", "student, test", "test student", "date", "points"}
NOT_STUDENTS |= {"total", "average"}
# As a mail program copies an address: Ada Lovelace <ada@example.org>
NAMED_ADDRESS = re.compile(r"([^<>@]*)<([^<>]+)>")


@dataclass(frozen=True)
class RosterRow:
    line: int
    email: str
    name: str
    error: str = ""
    section: str = ""
    lms_id: str = ""
    sis_id: str = ""
    login: str = ""


def decode_roster(data: bytes) -> str:
    if len(data) > MAX_BYTES:
        raise Refused(None, f"The file is over {MAX_BYTES // 1_000_000} MB. Keep only the name and email columns.")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Refused(None, f"The file is not UTF-8 text. {HOW_TO_SAVE}") from None


def read_roster(text: str) -> list[RosterRow]:
    """One row for each student or mistake. Raises `Refused` if the file as a whole cannot be read."""
    lines = split_lines(text)
    header = find_header(lines)
    records = dict(_records(lines, header))
    if not records:
        raise Refused(None, f"There are no students below the headings on line {header.line}.")
    column = header.email_column(list(records.values()))
    rows = (read_row(line, cells, header, column) for line, cells in records.items())
    return without_repeats(row for row in rows if row)


def split_lines(text: str) -> list[str]:
    if "\0" in text:
        raise Refused(None, f"The file is not UTF-8 text. {HOW_TO_SAVE}")
    return io.StringIO(text, newline=None).readlines()


def _records(lines: Sequence[str], header: Header) -> Iterator[tuple[int, list[str]]]:
    # Strict, since otherwise one stray quote silently swallows every student after it.
    reader = csv.reader(lines[header.line :], delimiter=header.separator, skipinitialspace=True, strict=True)
    line, count = header.line + 1, 0
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells) and cells != header.headings:
                if (count := count + 1) > MAX_ROWS:
                    raise Refused(None, f"The file has over {MAX_ROWS:,} rows. Import it in parts.")
                yield line, cells
            line = header.line + reader.line_num + 1
    except csv.Error:
        raise Refused(None, f'Line {line} has a stray quotation mark (") or a huge cell. {HOW_TO_SAVE}') from None


def read_row(line: int, cells: list[str], header: Header, email_column: int) -> RosterRow | None:
    width = len(header.headings)
    tidy = [_tidy(cell) for cell in cells] + [""] * (width - len(cells))
    email = tidy[email_column].removeprefix("mailto:")
    name = " ".join(filter(None, (tidy[column] for column in header.name)))
    if named := NAMED_ADDRESS.fullmatch(email):
        email, name = named[2].strip(), name or named[1].strip(' "')
    row = RosterRow(line, email[:MAX_EMAIL], name[:MAX_EMAIL])
    if "@" not in email and next(filter(None, tidy), "").casefold() in NOT_STUDENTS:
        return None
    if any(tidy[width:]):
        return replace(row, error=f'More cells than headings. Put a name that holds {header.separator!r} in "quotes".')
    if any("\n" in cell and "@" in cell for cell in (cells[column] for column in header.name if column < len(cells))):
        return replace(row, error='The name runs into the next rows. Look for a stray quotation mark (").')
    if not email:
        return replace(row, error="No email address.")
    details = {key: tidy[column][:MAX_EMAIL] for key, column in header.details.items()}
    try:
        return RosterRow(line, normal_email(email), name and normal_name(name), **details)
    except Refused as refusal:
        return replace(row, error=NOT_AN_ADDRESS if refusal.field == "email" else refusal.message)


def _tidy(cell: str) -> str:
    """Single spaces, composed accents, and none of the invisible characters that pasting leaves at the ends."""
    return " ".join(unicodedata.normalize("NFC", cell).split()).strip(" \u200b\u200e\u200f\ufeff")


def without_repeats(rows: Iterator[RosterRow]) -> list[RosterRow]:
    """An LMS lists a student once for each section. One address under two names is a mistake."""
    kept: list[RosterRow] = []
    seen: dict[str, RosterRow] = {}
    sections: dict[str, set[str]] = {}
    for row in rows:
        first = row if row.error else seen.setdefault(row.email, row)
        if first is not row and row.name and row.name.casefold() != first.name.casefold():
            row = replace(row, error=f"Line {first.line} has this address under another name.")
        if first is row or row.error:
            kept.append(row)
        if row.section and not row.error:
            sections.setdefault(row.email, set()).add(row.section)
    # Canvas joins the names of a student's sections in the same way.
    return [replace(row, section=" and ".join(sorted(sections.get(row.email, ())))[:MAX_EMAIL]) for row in kept]
