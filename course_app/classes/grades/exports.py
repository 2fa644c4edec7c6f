"""The gradebook as a table: our own, or one that Canvas or Moodle imports."""

import re
from collections.abc import Sequence
from enum import Enum, StrEnum, auto

from course_app.classes.classroom_models import Student
from course_app.classes.entries import plain_number
from course_app.classes.gradebook import Gradebook
from course_app.classes.grades.formula import to_hundredths
from course_app.classes.models import Assignment
from course_app.classes.roster import unconfirmed
from course_app.platform.spreadsheet import Cell
from course_app.platform.words import say
from graders.words.templates import translatable

MOODLE_MAX_POINTS = 100  # By default, one grade above this aborts the whole import.
ROSTER_COLUMNS = {"section": "section", "lms id": "lms_id", "student id": "sis_id", "login": "login"}
# Canvas drops a column whose heading holds one of these, and takes a row named like the last for the possible points.
_CANVAS_PHRASES = re.compile("(Current|Final|Override) (Score|Points|Grade)|Points Possible")


class Format(StrEnum):
    CSV = "csv"
    CANVAS = "canvas"
    MOODLE = "moodle"


class Omission(Enum):
    """Why a student is left out of a file for an LMS, which would stop at them or give their grade to someone else."""

    UNCONFIRMED = auto()
    NOT_ON_ROSTER = auto()

    @property
    def message(self) -> str:
        return say(_MESSAGES[self])


_MESSAGES = {
    Omission.UNCONFIRMED: translatable("They joined by code, under an address that someone else in the class has."),
    Omission.NOT_ON_ROSTER: translatable("They joined by code, and are not on the roster."),
}


def left_out(everyone: Sequence[Student]) -> dict[Student, Omission]:
    """In a class with no roster, the addresses that students typed are all there is to go by."""
    borrowed, has_roster = unconfirmed(everyone), any(student.is_listed for student in everyone)
    return {
        student: Omission.UNCONFIRMED if student.id in borrowed else Omission.NOT_ON_ROSTER
        for student in everyone
        if student.id in borrowed or (has_roster and not student.is_listed)
    }


def gradebook_table(book: Gradebook, everyone: Sequence[Student], kind: Format) -> list[list[Cell]]:
    """`book` may hold only some of `everyone`, who are the whole class."""
    if kind is Format.CSV:
        return _own_table(book, unconfirmed(everyone))
    omitted = left_out(everyone)
    students = [student for student in book.students if student not in omitted]
    return _canvas_table(book, students) if kind is Format.CANVAS else _moodle_table(book, students)


def _own_table(book: Gradebook, borrowed: set[int]) -> list[list[Cell]]:
    """An address that may be borrowed is left out, or an LMS would give its owner the wrong grade."""
    extras = {name: key for name, key in ROSTER_COLUMNS.items() if any(getattr(s, key) for s in book.students)}
    headings: list[Cell] = ["email", "name", "status", "passed"]
    headings += [f"{each.title} ({kind})" for each in book.assignments for kind in ("on time", "late")]
    headings += [f"{each} (exercise)" if each in headings else each for each in book.exercises]
    headings += [f"{each.title} (points)" for each in book.assignments]
    headings += [f"{name} (roster)" if name in headings else name for name in extras]
    table = [headings]
    for student in book.students:
        is_borrowed = student.id in borrowed
        email, status = ("", f"unconfirmed: {student.email}") if is_borrowed else (student.email, student.status)
        grades, states = book.totals(student), book.states(student)
        row: list[Cell] = [email, student.name, status, book.passed(student)]
        row += [count for _, on_time, late in grades for count in (on_time, late)]
        row += map(states.get, book.exercises)
        row += [plain_number(points) for points, _, _ in grades]
        table.append(row + [getattr(student, key) for key in extras.values()])
    return table


def _canvas_table(book: Gradebook, students: Sequence[Student]) -> list[list[Cell]]:
    """Canvas finds a student by the first of these that it knows: ID, SIS User ID, SIS Login ID and name."""
    titles = [_hidden_from_canvas(each.title) for each in book.assignments]
    people = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    table: list[list[Cell]] = [
        [*people, *(f"{title} (points)" if title in people else title for title in titles)],
        ["Points Possible", None, None, None, None, *(plain_number(each.possible) for each in book.assignments)],
    ]
    for each in students:
        who = [_hidden_from_canvas(each.label), each.lms_id, each.sis_id, each.login or each.email, each.section]
        table.append([*who, *(plain_number(points) for points, _, _ in book.totals(each))])
    return table


def _hidden_from_canvas(text: str) -> str:
    return _CANVAS_PHRASES.sub(lambda phrase: phrase[0].replace(" ", "\N{NO-BREAK SPACE}"), text)


def _moodle_table(book: Gradebook, students: Sequence[Student]) -> list[list[Cell]]:
    """Moodle takes only numbers, and asks which column identifies the student."""
    largest = {each: each.possible for each in book.assignments}
    rows = [(student, [points for points, _, _ in book.totals(student)]) for student in students]
    for _, points in rows:
        largest = {each: max(most, own) for (each, most), own in zip(largest.items(), points, strict=True)}
    scales = [_moodle_scale(each, most) for each, most in largest.items()]
    table: list[list[Cell]] = [["Email address", "ID number", "Full name", *(heading for heading, _ in scales)]]
    for student, points in rows:
        scaled = (plain_number(to_hundredths(own * scale)) for own, (_, scale) in zip(points, scales, strict=True))
        table.append([student.email, student.sis_id or student.lms_id, student.name, *scaled])
    return table


def _moodle_scale(assignment: Assignment, largest: float) -> tuple[str, float]:
    """A column's heading, and what its points are multiplied by."""
    if largest <= MOODLE_MAX_POINTS:
        return assignment.title, 1
    return f"{assignment.title} (percent of {plain_number(largest)})", MOODLE_MAX_POINTS / largest
