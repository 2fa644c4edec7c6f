"""A class's students, and importing them. An import adds and corrects, and never removes. The caller commits."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import Select, insert, select

from course_app.accounts.models import User
from course_app.accounts.rules import normal_email
from course_app.classes.classroom_models import Classroom, Role, Student, Teacher, lock_class
from course_app.classes.grades.models import Cause
from course_app.classes.grades.updates import update_grades
from course_app.classes.invitations import invitation_link
from course_app.classes.joining import new_invitation
from course_app.classes.matching import return_extensions
from course_app.classes.resets import withdraw_reset_links
from course_app.classes.roster_file import RosterRow
from course_app.classes.roster_headings import DETAILS
from course_app.platform.forms.refusals import Refused
from course_app.platform.spreadsheet import Cell
from course_app.platform.storage.database import db
from course_app.platform.words import say
from graders.words.templates import Plural
from graders.words.writing import paragraph

Action = Literal["error", "add", "rename", "update", "keep"]
_IMPORTED = Plural(
    "add",
    "{add} student added, {rename} renamed, {keep} unchanged.",
    "{add} students added, {rename} renamed, {keep} unchanged.",
)
_UPDATED = Plural(
    "students",
    "Changed the section or ids of {students} student.",
    "Changed the section or ids of {students} students.",
)
_SKIPPED = Plural("rows", "Skipped {rows} row with errors.", "Skipped {rows} rows with errors.")


@dataclass(frozen=True)
class ImportPlan:
    steps: list[tuple[RosterRow, Action]]
    listed: dict[str, Student]  # the roster before the import, by address

    def rows(self, action: Action) -> list[RosterRow]:
        return [row for row, planned in self.steps if planned == action]

    @property
    def needs_domain(self) -> bool:
        return any(row.needs_domain for row, _ in self.steps)

    @property
    def summary(self) -> str:
        totals = Counter(action for _, action in self.steps)
        imported = say(_IMPORTED, add=totals["add"], rename=totals["rename"], keep=totals["keep"])
        updated = say(_UPDATED, students=totals["update"]) if totals["update"] else ""
        skipped = say(_SKIPPED, rows=totals["error"]) if totals["error"] else ""
        return paragraph([imported, updated, skipped])

    @property
    def absent(self) -> list[Student]:
        """On the roster but not in the file."""
        in_file = {row.email for row, _ in self.steps}
        return [student for email, student in self.listed.items() if email not in in_file]


def students_of(classroom: Classroom) -> list[Student]:
    """In order of name, whatever the database's collation."""
    students = db.scalars(select(Student).filter_by(class_id=classroom.id).order_by(Student.id))
    return sorted(students, key=lambda student: _without_case_or_accents(student.label))


def accounts_in(classroom: Classroom) -> Select[int | None]:
    """A subquery for the ids of the users whose work the class's instructors may see."""
    return select(Student.user_id).where(Student.class_id == classroom.id, Student.user_id.is_not(None))


def search(students: Sequence[Student], text: str) -> list[Student]:
    if not (words := _without_case_or_accents(text[:200]).split()):
        return list(students)
    described = ((student, _without_case_or_accents(f"{student.name} {student.email}")) for student in students)
    return [student for student, description in described if all(word in description for word in words)]


def student_with(classroom: Classroom, email: str) -> Student:
    """The roster's own line wins over anyone who merely typed the address."""
    query = select(Student).filter_by(class_id=classroom.id, email=normal_email(email))
    if student := db.scalar(query.order_by(Student.is_listed.desc(), Student.id).limit(1)):
        return student
    raise Refused(
        "email", say("Nobody in {class_name} has the address {email}.", class_name=classroom.name, email=email)
    )


def unconfirmed(students: Sequence[Student]) -> set[int]:
    """The ids of those who joined by code under an address that someone else in the class has."""
    uses = Counter(student.email for student in students)
    return {student.id for student in students if not student.is_listed and uses[student.email] > 1}


def likely_matches(students: Sequence[Student]) -> list[tuple[Student, Student]]:
    """Pairs of someone who joined by code and the unclaimed roster line with their address."""
    waiting = {student.email: student for student in students if student.user_id is None}
    return [(s, waiting[s.email]) for s in students if not s.is_listed and s.email in waiting]


def invitation_table(students: Sequence[Student]) -> list[list[Cell]]:
    """For a mail merge: everyone who has not joined."""
    rows: list[list[Cell]] = [[s.email, s.name, invitation_link(s)] for s in students if s.user_id is None]
    return [["email", "name", "invitation"], *rows]


def plan_import(classroom: Classroom, rows: Sequence[RosterRow]) -> ImportPlan:
    listed = {student.email: student for student in students_of(classroom) if student.is_listed}
    return ImportPlan([(row, _action(row, listed.get(row.email))) for row in rows], listed)


def import_roster(classroom: Classroom, rows: Sequence[RosterRow]) -> ImportPlan:
    lock_class(classroom.id)  # The second of two imports at once then finds the first one's rows.
    plan = plan_import(classroom, rows)
    changed = [(plan.listed[row.email], row) for row in plan.rows("rename") + plan.rows("update")]
    moved = [student for student, row in changed if row.section not in ("", student.section)]
    for student, row in changed:
        for column in ("name", *DETAILS):
            setattr(student, column, getattr(row, column) or getattr(student, column))
    if added := [
        {column: getattr(row, column) for column in ("email", "name", *DETAILS)} | {"invitation": new_invitation()}
        for row in plan.rows("add")
    ]:
        db.execute(insert(Student).values(class_id=classroom.id, is_listed=True), added)
    update_grades(db, classroom.id, Cause.ROSTER, students=moved)
    return plan


def added_by(plan: ImportPlan, classroom: Classroom) -> list[Student]:
    return [student for student in students_of(classroom) if student.is_listed and student.email not in plan.listed]


def attach_vouched_accounts(classroom: Classroom) -> None:
    """Give roster lines the accounts that the operator made for their addresses.

    For the command line only: in the browser, any instructor could read anyone's work by listing their address.
    """
    pairs = select(Student, User.id).join(User, (User.email == Student.email) & User.vouched)
    waiting = pairs.where(Student.class_id == classroom.id, Student.user_id.is_(None))
    staff = select(Teacher.user_id).filter_by(class_id=classroom.id, role=Role.ASSISTANT)
    found = db.execute(
        waiting.where(User.id.not_in(accounts_in(classroom).correlate(None)), User.id.not_in(staff))
    ).all()
    for student, user_id in found:
        withdraw_reset_links(Student.user_id == user_id)
        return_extensions(student, keep_for=user_id)
        student.user_id = user_id
    update_grades(db, classroom.id, Cause.ROSTER, students=[student for student, _ in found])


def _action(row: RosterRow, student: Student | None) -> Action:
    if row.error:
        return "error"
    if student is None:
        return "add"
    if row.name not in ("", student.name):
        return "rename"
    return "update" if any(getattr(row, key) not in ("", getattr(student, key)) for key in DETAILS) else "keep"


def _without_case_or_accents(text: str) -> str:
    if text.isascii():
        return text.lower()
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
