"""Finding the header row of a roster, under the names that spreadsheets and LMS exports give its columns."""

import csv
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

from course_app.platform.forms.refusals import Refused

SEPARATORS = ",;\t|"
MAX_TITLE_LINES = 50
MAX_HEADER_LENGTH = 100_000

# Headings without case, accents, spaces or punctuation. Where a file has several of a kind, the first listed wins.
EMAIL = ("email", "emailaddress", "studentemail", "studentemailaddress", "primaryemail", "mail")
OTHER_EMAIL = re.compile("mail|correo|courriel|почт")  # "Campus e-mail", "E-Mail-Adresse"
NOT_STUDENT = re.compile("parent|guardian|teacher|instructor|advis[eo]r|tutor")
LOGIN = ("sisloginid", "loginid", "login", "username")  # Canvas and Blackboard grade exports have no email column
FULL_NAME = ("fullname", "studentname", "name", "displayname", "student", "sortablename", "nom", "nombre", "фио")
FIRST_NAME = ("firstname", "givenname", "givennames", "forename", "first", "vorname", "prenom", "nombre", "имя")
LAST_NAME = ("lastname", "surname", "familyname", "last", "nachname", "nomdefamille", "apellidos", "фамилия")
# The columns that are kept beside name and address, by the attribute of `Student` that holds each.
DETAILS = {
    "section": ("section", "sections", "sectionname", "group", "groups", "gruppe", "groupe", "grupo", "группа"),
    "lms_id": ("id", "canvasuserid", "canvasid", "lmsid"),
    "sis_id": ("sisuserid", "sisid", "studentid", "idnumber", "studentnumber", "matrikelnummer"),
    "login": LOGIN,
}


@dataclass(frozen=True)
class Header:
    line: int
    separator: str
    headings: Sequence[str]
    name: tuple[int, ...]  # columns to join with spaces
    email: tuple[int, ...]  # columns that may hold the addresses, by falling likelihood
    other_email: tuple[int, ...]
    login: tuple[int, ...]
    details: dict[str, int] = field(default_factory=dict)

    def email_column(self, rows: Sequence[Sequence[str]]) -> int:
        """The likeliest column that does hold addresses. A tie is the instructor's to settle."""
        for columns in (self.email, self.other_email, self.login):
            filled = [c for c in columns if any("@" in row[c] for row in rows if c < len(row))]
            if len(filled) > 1:
                rivals = " and ".join(repr(self.headings[column]) for column in filled)
                raise Refused(None, f"Line {self.line}: {rivals} each hold addresses. Head only the right one Email.")
            if filled:
                return filled[0]
        heading = self.headings[(self.email + self.other_email + self.login)[0]]
        raise Refused(None, f"The column {heading!r} holds no email addresses. Add them in a column headed Email.")


def find_header(lines: Sequence[str]) -> Header:
    if header := best_header(lines):
        return header
    raise Refused(None, "No column is headed Email. Put a row of headings above the students, such as: Name,Email")


def best_header(lines: Sequence[str]) -> Header | None:
    """Of every way to split the opening lines, take the one that looks most like headings."""
    candidates = [
        header
        for number, line in enumerate(lines[:MAX_TITLE_LINES], 1)
        if len(line) <= MAX_HEADER_LENGTH
        for separator in SEPARATORS
        if (header := _read_header(number, line, separator))
    ]
    return max(candidates, key=lambda each: (bool(each.name), bool(each.email), len(each.headings)), default=None)


def _read_header(number: int, line: str, separator: str) -> Header | None:
    headings = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    if any("@" in heading for heading in headings):
        return None
    keys = [_key(heading) for heading in headings]
    email, login = _columns(keys, EMAIL), _columns(keys, LOGIN)
    other = tuple(column for column, key in enumerate(keys) if OTHER_EMAIL.search(key) and not NOT_STUDENT.search(key))
    if not (email or other or login):
        return None
    details = {name: found[0] for name, names in DETAILS.items() if (found := _columns(keys, names))}
    return Header(number, separator, headings, _name_columns(keys), email, other, login, details)


def _name_columns(keys: list[str]) -> tuple[int, ...]:
    full, first, last = (_columns(keys, names)[:1] for names in (FULL_NAME, FIRST_NAME, LAST_NAME))
    if first and last:
        return first + last
    if first and full != first and any(keys[column] in ("name", "nom") for column in full):
        return first + full  # "Vorname;Name", "Prénom;Nom"
    return full or first or last


def _columns(keys: list[str], names: Sequence[str]) -> tuple[int, ...]:
    found = next((name for name in names if name in keys), None)
    return tuple(column for column, key in enumerate(keys) if key == found)


def _key(heading: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", heading).casefold()))
