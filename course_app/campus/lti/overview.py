"""How things stand between a class and one course of the LMS."""

from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import func, select

from course_app.campus.lti.messages import Errand, topic_of
from course_app.campus.lti.models import Context, GradeColumn, Member, Score
from course_app.classes.classroom_models import Role, Student
from course_app.platform.outbox.messages import undelivered
from course_app.platform.outbox.models import Message
from course_app.platform.storage.database import db

MAX_LISTED = 200


class ColumnState(NamedTuple):
    column: GradeColumn
    sent: int
    waiting: int
    refused: int
    search: Message | None  # while the LMS has not named the column


class UnsentScore(NamedTuple):
    member: Member
    column: GradeColumn
    score: Score
    message: Message


@dataclass(frozen=True)
class Overview:
    context: Context
    columns: list[ColumnState]
    unsent: list[UnsentScore]  # refused ones first, and no more than MAX_LISTED
    unsent_count: int
    roster_request: Message | None
    students: int
    departed: list[Student]  # still in the class, but no longer in the LMS's course


def overview_of(context: Context) -> Overview:
    columns = db.scalars(select(GradeColumn).filter_by(context_id=context.id).order_by(GradeColumn.id)).all()
    members = {member.id: member for member in db.scalars(select(Member).filter_by(context_id=context.id))}
    by_id, topic = {column.id: column for column in columns}, topic_of(context)
    messages = [
        each
        for each in undelivered(db, Errand.SCORE, topic)
        if each.payload["column_id"] in by_id and each.payload["member_id"] in members
    ]
    searches = {each.payload["column_id"]: each for each in undelivered(db, Errand.COLUMN, topic)}
    unsent = [
        UnsentScore(members[score.member_id], by_id[score.column_id], score, each)
        for each in sorted(messages, key=lambda each: not each.is_refused)[:MAX_LISTED]
        if (score := db.get(Score, each.payload))
    ]
    departed = select(Student).join(Member, Member.student_id == Student.id).filter_by(context_id=context.id, role=None)
    return Overview(
        context,
        [_state_of(column, messages, searches.get(column.id)) for column in columns],
        unsent,
        len(messages),
        next(iter(undelivered(db, Errand.ROSTER, topic)), None),
        sum(member.role == Role.STUDENT for member in members.values()),
        list(db.scalars(departed.order_by(Student.name))),
    )


def _state_of(column: GradeColumn, messages: list[Message], search: Message | None) -> ColumnState:
    refusals = [each.is_refused for each in messages if each.payload["column_id"] == column.id]
    posted = db.scalar(select(func.count()).where(Score.column_id == column.id)) or 0
    return ColumnState(column, posted - len(refusals), refusals.count(False), refusals.count(True), search)
