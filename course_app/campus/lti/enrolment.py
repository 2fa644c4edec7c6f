"""Giving the people of an LMS's course their places in its class, after a launch or a roster. The caller commits."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple, TypeVar

from sqlalchemy import ColumnElement, select

from course_app.accounts.addresses import no_address
from course_app.accounts.models import User
from course_app.campus.identities.claims import Claim
from course_app.campus.lti.models import Context, Member
from course_app.campus.lti.scores import post_missing_scores
from course_app.classes.classroom_models import Role, Student, Teacher, lock_class
from course_app.classes.grades.models import Cause
from course_app.classes.grades.updates import update_grades
from course_app.classes.joining import add_unlisted, new_invitation, prepare_to_join
from course_app.classes.matching import match_to_roster, return_extensions
from course_app.classes.staff import remove_staff, role_in, set_staff_role
from course_app.platform.forms.refusals import Refused
from course_app.platform.storage.database import db

Row = TypeVar("Row", Member, Student)

STAFF = (Role.INSTRUCTOR, Role.ASSISTANT)


class LmsEntry(NamedTuple):
    """What the LMS says about one person."""

    claim: Claim
    role: Role | None
    user: User | None  # the account that their identity opens


def enrol_one(context: Context, claim: Claim, role: Role | None, user: User) -> None:
    """Most launches change nothing, and those need no lock on the class."""
    known = select(Member.id).filter_by(context_id=context.id, subject=claim.subject, role=role, user_id=user.id)
    if not (db.scalar(known) and role_in(user, context.class_id) is role):
        enrol(context, [LmsEntry(claim, role, user)])


def enrol(context: Context, entries: Sequence[LmsEntry]) -> list[Member]:
    lock_class(context.class_id)
    places = _Places(context, entries)
    # Instructors come first, so that the class is never without one while another loses the role.
    members = [places.enter(entry) for entry in sorted(entries, key=lambda each: each.role is not Role.INSTRUCTOR)]
    update_grades(db, context.class_id, Cause.ROSTER, students=places.given_accounts)  # It also flushes the members.
    post_missing_scores(context, [member.id for member in members])
    return members


class _Places:
    """The class's staff, and the members and students that these entries may concern."""

    def __init__(self, context: Context, entries: Sequence[LmsEntry]) -> None:
        self.context, self.given_accounts = context, list[Student]()
        members = _read(Member, Member.context_id == context.id, Member.subject.in_([e.claim.subject for e in entries]))
        students = _read(
            Student,
            Student.class_id == context.class_id,
            Student.id.in_([member.student_id for member in members if member.student_id])
            | Student.user_id.in_([entry.user.id for entry in entries if entry.user])
            | Student.email.in_([entry.claim.address for entry in entries]),
        )
        taken = select(Member.student_id).where(Member.student_id.in_([student.id for student in students]))
        self.taken_lines = set(db.scalars(taken.filter_by(context_id=context.id)))
        self.members = {member.subject: member for member in members}
        self.by_id = {student.id: student for student in students}
        self.by_user = {student.user_id: student for student in students if student.user_id}
        self.by_address = {student.email: student for student in students if student.is_listed}
        self.staff = {row.user_id: row.role for row in db.scalars(select(Teacher).filter_by(class_id=context.class_id))}

    def enter(self, entry: LmsEntry) -> Member:
        claim, role, user = entry
        if (member := self.members.get(claim.subject)) is None:
            db.add(member := Member(context_id=self.context.id, subject=claim.subject, name=claim.usable_name))
        if user:
            self._set_staff_role(user, role, was_staff=member.role in STAFF)
            member.user_id = user.id
        member.role = role
        if claim.name:
            member.name = claim.usable_name
        if role is Role.STUDENT and not (user and user.id in self.staff):
            self._seat(member, claim, user)
        return member

    def _set_staff_role(self, user: User, role: Role | None, *, was_staff: bool) -> None:
        """The LMS takes away only a role that it gave, and never from a class's last instructor."""
        with suppress(Refused):
            if role is not None and role in STAFF and self.staff.get(user.id) != role:
                set_staff_role(self.context.classroom, user, role)
                self.staff[user.id] = role
            elif role not in STAFF and was_staff and user.id in self.staff:
                remove_staff(self.context.classroom, user.id)
                del self.staff[user.id]

    def _seat(self, member: Member, claim: Claim, user: User | None) -> None:
        own = self.by_user.get(user.id) if user else None
        line = own if own and own.is_listed else self.by_id.get(member.student_id or 0) or self._line_for(claim)
        member.student_id = line.id
        self.taken_lines.add(line.id)
        if claim.name and (line is own or line.user_id is None):
            line.name = claim.usable_name
        if user is None or line is own:
            return
        if own is None:
            self._give_account(line, user)
        elif line.user_id is None:
            match_to_roster(own, line)

    def _give_account(self, line: Student, user: User) -> None:
        """An address never takes a line from another account. Joining the two accounts makes their places one.

        `joined_at` stays empty, so no instructor can make a password link for an account that the LMS put here.
        """
        prepare_to_join(user, line.class_id)
        if line.user_id is None:
            return_extensions(line, keep_for=user.id)
            line.user_id, line.invitation = user.id, None
        else:
            line = add_unlisted(line.class_id, user)
        self.given_accounts.append(line)

    def _line_for(self, claim: Claim) -> Student:
        """The line that the instructor imported with this address, or else a new one."""
        line = self.by_address.get(claim.address or "")
        if line is None or line.id in self.taken_lines:
            email = claim.address if claim.address and line is None else no_address()
            line = Student(class_id=self.context.class_id, email=email, name=claim.usable_name, is_listed=True)
            line.invitation, self.by_address[email] = new_invitation(), line
            db.add(line)
            db.flush()
        return line


def _read(model: type[Row], *conditions: ColumnElement[bool]) -> Sequence[Row]:
    """As they are now that the class is locked."""
    return db.scalars(select(model).where(*conditions).execution_options(populate_existing=True)).all()
