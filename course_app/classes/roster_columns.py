"""Finding the header row of a roster, and the columns that hold its addresses and names."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from course_app.classes import roster_headings as known
from course_app.classes.roster_cells import is_address, is_login
from course_app.platform.forms.refusals import Refused
from course_app.platform.words import say
from graders.words.templates import translatable

SEPARATORS = ",;\t|"
MAX_TITLE_LINES = 50
MAX_HEADER_LENGTH = 100_000
MAX_COLUMNS = 2_000
NO_ADDRESSES = translatable(
    "No column holds email addresses. Add one, or give a column of logins the heading Username."
)

_MISTYPED_ADDRESS = re.compile(r"@|\w\.[a-z]{2,}$")
_NOT_A_NAME = re.compile(r"[\d@#]|^[a-z._]+$")  # an id, a mark, an address or a login

Rows = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Header:
    line: int  # 0 if the file has no headings
    separator: str
    headings: Sequence[str]
    name: tuple[int, ...] = ()  # columns to join with spaces
    email: tuple[int, ...] = ()  # this and the next two: columns whose headings suggest addresses, likeliest first
    other_email: tuple[int, ...] = ()
    login: tuple[int, ...] = ()
    details: dict[str, int] = field(default_factory=dict)
    address: int = 0  # the column that gives each student's address
    has_logins: bool = False  # whether a cell of that column may lack its domain

    @property
    def knows_address(self) -> bool:
        return bool(self.email or self.other_email or self.login)

    def settled_by(self, rows: Rows) -> "Header":
        """With the columns that the students' rows decide."""
        columns: list[list[str]] = [[] for _ in self.headings]
        for row in rows:
            for cells, cell in zip(columns, row, strict=False):
                cells.append(cell)
        address = self._address_column(columns, len(rows))
        has_logins = address in self.login or not any("@" in cell for cell in columns[address])
        name = self.name or (() if self.knows_address else _only_column_of_words(columns))
        return replace(self, name=name, address=address, has_logins=has_logins)

    def _address_column(self, columns: Rows, students: int) -> int:
        """A heading decides first, and then the content. A tie is the instructor's to settle."""
        for headed in (self.email, self.other_email):
            if filled := [column for column in headed if any("@" in cell for cell in columns[column])]:
                return self._only(filled, columns)
        counts = {
            column: len(set(filter(is_address, cells)))
            for column, cells in enumerate(columns)
            if not known.NOT_STUDENT.search(known.heading_key(self.headings[column]))
        }
        most = max(counts.values(), default=0)
        for column in (*self.login, *self.email):
            # A few addresses in a column of notes do not outweigh a login for everyone.
            if (counts[column] == most or 2 * most < students) and any(
                "@" in cell or is_login(cell) for cell in columns[column]
            ):
                return column
        if not most:
            raise Refused(None, say(NO_ADDRESSES))
        return self._only([column for column, count in counts.items() if 2 * count > most], columns)

    def _only(self, rivals: list[int], columns: Rows) -> int:
        if any(columns[column] != columns[rivals[0]] for column in rivals):
            *others, last = (repr(self.headings[each] or say("column {number}", number=each + 1)) for each in rivals)
            raise Refused(
                None,
                say(
                    "Line {line}: {columns} and {last_column} each hold addresses. "
                    "Give only the right one the heading Email.",
                    line=str(self.line or 1),
                    columns=others,
                    last_column=last,
                ),
            )
        return rivals[0]


def find_header(lines: Sequence[str]) -> Header:
    if header := best_header(lines):
        return header
    widths = [(len(cells), sep) for sep in SEPARATORS for cells in _opening(lines, sep) if any(map(is_address, cells))]
    if not widths:
        raise Refused(None, say(NO_ADDRESSES))
    width, separator = max(widths, key=lambda each: each[0])
    return Header(0, separator, [""] * width)


def best_header(lines: Sequence[str]) -> Header | None:
    """Of every way to split the opening lines, take the one that looks most like headings."""

    def likeness(header: Header) -> tuple[int, ...]:
        is_plain = not any(map(is_address, header.headings))
        return header.knows_address, bool(header.name), bool(header.email), is_plain, _filled(header.headings)

    return max(
        (header for separator in SEPARATORS for header in _candidates(lines, separator)), key=likeness, default=None
    )


def _candidates(lines: Sequence[str], separator: str) -> Iterator[Header]:
    rows = _opening(lines, separator)
    addresses = [{column for column, cell in enumerate(cells) if is_address(cell)} for cells in rows]
    widest_with_address = 0
    for index, cells in enumerate(rows[:MAX_TITLE_LINES]):
        below = {column for found in addresses[index + 1 :] for column in found if column < len(cells)}
        header = _read_header(index + 1, cells, separator, below)
        if addresses[index]:  # It is a student or a title, unless an assignment is named after an address.
            widest_with_address = max(widest_with_address, _filled(cells))
            is_header = bool(header.name and (header.email or header.login))
        elif header.email or header.login:
            is_header = True
        elif header.name and header.other_email:  # "Student" is a heading, but also a role that students' rows repeat.
            name = slice(header.name[0], header.name[0] + 1)
            is_header = not any(found and row[name] == cells[name] for row, found in zip(rows, addresses, strict=True))
        else:  # A title above may name the teacher's address. A row as wide as this one would be a student.
            heads_addresses = any(cells[c].strip() and not _MISTYPED_ADDRESS.search(cells[c]) for c in below)
            is_header = heads_addresses and _filled(cells) > widest_with_address
        if is_header:
            yield header


def _opening(lines: Sequence[str], separator: str) -> list[list[str]]:
    """The cells of the lines that may be titles or headings, and of some students below."""
    short = (line if len(line) <= MAX_HEADER_LENGTH else "" for line in lines[: 2 * MAX_TITLE_LINES])
    rows = (next(csv.reader([line], delimiter=separator, skipinitialspace=True), []) for line in short)
    return [cells[:MAX_COLUMNS] for cells in rows]


def _read_header(number: int, headings: list[str], separator: str, with_addresses: set[int]) -> Header:
    keys = [known.heading_key(heading) for heading in headings]
    other = tuple(
        column
        for column in sorted(with_addresses)
        if known.OTHER_EMAIL.search(keys[column]) and not known.NOT_STUDENT.search(keys[column])
    )
    details = {name: found[0] for name, names in known.DETAILS.items() if (found := _columns(keys, names))}
    email, login = _columns(keys, known.EMAIL), _columns(keys, known.LOGIN)
    return Header(number, separator, headings, _name_columns(keys), email, other, login, details)


def _name_columns(keys: list[str]) -> tuple[int, ...]:
    full, first, last = (_columns(keys, names)[:1] for names in (known.FULL_NAME, known.FIRST_NAME, known.LAST_NAME))
    if first and last:
        return first + last
    if first and full != first and any(keys[column] in ("name", "nom") for column in full):
        return first + full  # "Vorname;Name", "Prénom;Nom"
    return full or first or last


def _only_column_of_words(columns: Rows) -> tuple[int, ...]:
    """Under headings that we cannot read, names are taken only if no other column could hold them."""
    words = [{cell for cell in cells if cell.strip() and not _NOT_A_NAME.search(cell)} for cells in columns]
    found = tuple(column for column, cells in enumerate(columns) if 2 * len(words[column]) > len(cells))
    return found if len(found) == 1 else ()


def _columns(keys: list[str], names: Sequence[str]) -> tuple[int, ...]:
    found = next((name for name in names if name in keys), None)
    return tuple(column for column, key in enumerate(keys) if key == found)


def _filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)
