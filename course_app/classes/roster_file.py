"""Reading a roster from CSV or a workbook, as spreadsheets and LMS exports save it."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from course_app.accounts.rules import MAX_EMAIL, normal_email, normal_name
from course_app.classes.roster_cells import is_login, split_address, tidy, unmarked
from course_app.classes.roster_columns import NO_ADDRESSES, Header, best_header, find_header
from course_app.classes.roster_workbook import SIGNATURES, UnreadableWorkbook, WorkbookTooLarge, read_sheets
from course_app.platform.forms.refusals import Refused
from course_app.platform.words import say
from graders.words.templates import translatable
from graders.words.writing import paragraph

MAX_BYTES = 2_000_000
MAX_ROWS = 10_000
NOT_AN_ADDRESS = translatable("This is not an email address, such as ada@example.org.")
NOT_TEXT = translatable("The file is not UTF-8 text.")
TOO_LARGE = translatable("The roster is over {megabytes} MB. Keep only the name and email columns.")
HOW_TO_SAVE = translatable('In your spreadsheet choose Save As (or Download), then "CSV UTF-8", and import that file.')

# Canvas, Google Classroom and Brightspace put these among the students of a grade export, and people add totals.
NOT_STUDENTS = {"points possible", "manual posting", "muted", "student, test", "test student", "date", "points"}
NOT_STUDENTS |= {"zzdemo zzstudent", "total", "average"}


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
    needs_domain: bool = False


def decode_roster(data: bytes) -> str:
    """The file as CSV text. Its content says whether it is a workbook, since its name may not."""
    if len(data) > MAX_BYTES:
        raise Refused(None, say(TOO_LARGE, megabytes=MAX_BYTES // 1_000_000))
    if data.startswith(SIGNATURES):
        return _sheet_of_students(data)
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise _unreadable(say(NOT_TEXT)) from None


def _unreadable(cause: str) -> Refused:
    return Refused(None, paragraph([cause, say(HOW_TO_SAVE)]))


def _sheet_of_students(data: bytes) -> str:
    try:
        sheets = read_sheets(data)
    except UnreadableWorkbook:
        raise _unreadable(say("The file is damaged, has a password, or is not a workbook.")) from None
    except WorkbookTooLarge:
        cause = say("A sheet is too large or damaged, or has a cell far from the others.")
        advice = say("Copy the students into a new workbook, and import that.")
        raise Refused(None, paragraph([cause, advice])) from None
    headed = [name for name, text in sheets.items() if best_header(split_lines(text))]
    if not (names := headed or [name for name, text in sheets.items() if "@" in text]):
        raise Refused(None, say(NO_ADDRESSES))
    if len(names) > 1:
        first, second = (name[:40] for name in names[:2])
        raise Refused(
            None,
            say(
                "The sheets {first} and {second} each hold students. Hide all but one, and save.",
                first=repr(first),
                second=repr(second),
            ),
        )
    if len(sheets[names[0]].encode()) > MAX_BYTES:
        raise Refused(None, say(TOO_LARGE, megabytes=MAX_BYTES // 1_000_000))
    return sheets[names[0]]


def read_roster(text: str, domain: str = "") -> list[RosterRow]:
    """One row for each student or mistake. Raises `Refused` if the file as a whole cannot be read.

    `domain` completes any login that is not an address.
    """
    lines = split_lines(text)
    header = find_header(lines)
    records = dict(_records(lines, header))
    if not records:
        raise Refused(None, say("There are no students below the headings on line {line}.", line=str(header.line)))
    header = header.settled_by(list(records.values()))
    rows = (read_row(line, cells, header, domain) for line, cells in records.items())
    return without_repeats(row for row in rows if row)


def split_lines(text: str) -> list[str]:
    if "\0" in text:
        raise _unreadable(say(NOT_TEXT))
    return io.StringIO(text, newline=None).readlines()


def _records(lines: Sequence[str], header: Header) -> Iterator[tuple[int, list[str]]]:
    # Strict, since otherwise one stray quote silently swallows every student after it.
    reader = csv.reader(lines[header.line :], delimiter=header.separator, skipinitialspace=True, strict=True)
    line, count = header.line + 1, 0
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells) and cells != header.headings:
                if (count := count + 1) > MAX_ROWS:
                    raise Refused(None, say("The file has over {limit} rows. Import it in parts.", limit=MAX_ROWS))
                yield line, cells
            line = header.line + reader.line_num + 1
    except csv.Error:
        raise _unreadable(say('Line {line} has a stray quotation mark (") or a huge cell.', line=str(line))) from None


def read_row(line: int, cells: list[str], header: Header, domain: str = "") -> RosterRow | None:
    width = len(header.headings)
    values = [tidy(cell) for cell in cells] + [""] * (width - len(cells))
    email, name_beside = split_address(values[header.address])
    name = " ".join(filter(None, (values[column] for column in header.name))) or name_beside
    row = RosterRow(line, email[:MAX_EMAIL], name[:MAX_EMAIL])
    if "@" not in email and {next(filter(None, values), "").casefold(), name.casefold()} & NOT_STUDENTS:
        return None
    if any(values[width:]):
        return replace(
            row,
            error=say(
                'More cells than headings. Put a name that holds {separator} in "quotes".',
                separator=repr(header.separator),
            ),
        )
    if any("\n" in cell and "@" in cell for cell in (cells[column] for column in header.name if column < len(cells))):
        return replace(row, error=say('The name runs into the next rows. Look for a stray quotation mark (").'))
    if not email:
        return replace(row, error=say("No email address."))
    if header.has_logins and is_login(email):
        if not domain:
            return replace(row, error=say("This login needs a domain to be an address."), needs_domain=True)
        email = f"{email}@{domain}"
    details = {
        key: (values[column] if key == "section" else unmarked(values[column]))[:MAX_EMAIL]
        for key, column in header.details.items()
    }
    try:
        return RosterRow(line, normal_email(email), name and normal_name(name), needs_domain=False, **details)
    except Refused as refusal:
        return replace(row, error=say(NOT_AN_ADDRESS) if refusal.field == "email" else refusal.message)


def without_repeats(rows: Iterator[RosterRow]) -> list[RosterRow]:
    """An LMS lists a student once for each section. One address under two names is a mistake."""
    kept: list[RosterRow] = []
    seen: dict[str, RosterRow] = {}
    sections: dict[str, set[str]] = {}
    for row in rows:
        first = row if row.error else seen.setdefault(row.email, row)
        if first is not row and row.name and row.name.casefold() != first.name.casefold():
            row = replace(row, error=say("Line {line} has this address under another name.", line=str(first.line)))
        if first is row or row.error:
            kept.append(row)
        if row.section and not row.error:
            sections.setdefault(row.email, set()).add(row.section)
    # Canvas joins the names of a student's sections in the same way.
    return [replace(row, section=" and ".join(sorted(sections.get(row.email, ())))[:MAX_EMAIL]) for row in kept]
