"""Putting a score in the outbox whenever a grade differs from what the LMS was last told. The caller commits."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import timedelta

from sqlalchemy import ColumnElement, bindparam, select, true
from sqlalchemy.orm import Session

from course_app.accounts.models import User
from course_app.campus.lti.messages import Errand, message
from course_app.campus.lti.models import Context, GradeColumn, Member, Score
from course_app.classes.classroom_models import Role, Student, lock_class
from course_app.classes.grades.models import Override, StoredGrade
from course_app.classes.grades.updates import Update
from course_app.classes.schedule import MAX_NAMED_STUDENTS, with_students
from course_app.grading.progress import lock_learners
from course_app.platform.outbox.messages import post
from course_app.platform.storage.database import db, utc_now

# A platform keeps the score with the latest timestamp, and Moodle compares whole seconds.
LEAST_INTERVAL = timedelta(seconds=1)

_KNOWN_COLUMNS = select(GradeColumn).where(GradeColumn.url != "")
# Built once, because every change of a grade runs it.
_COLUMNS_OF_ASSIGNMENTS = _KNOWN_COLUMNS.where(GradeColumn.assignment_id.in_(bindparam("ids", expanding=True)))

_Places = dict[int, list[Student]]  # by the id of a member


def post_changed_scores(session: Session, updates: Sequence[Update]) -> None:
    """Runs in the transaction that changed the grades, and under its locks."""
    assignment_ids = list({update.assignment.id for update in updates})
    for column in session.scalars(_COLUMNS_OF_ASSIGNMENTS, {"ids": assignment_ids}).all():
        changed = [update.student for update in updates if update.assignment.id == column.assignment_id]
        ids, users = [each.id for each in changed], [each.user_id for each in changed if each.user_id]
        named = Member.student_id.in_(ids) | Member.user_id.in_(users)
        places = _places(session, column.context, named if len(ids) <= MAX_NAMED_STUDENTS else true())
        wanted = set(ids)
        _post(session, column, {key: rows for key, rows in places.items() if any(row.id in wanted for row in rows)})


def post_missing_scores(context: Context, member_ids: Collection[int] | None = None) -> None:
    """For a new column or new members, whose grades are older than their link to the LMS."""
    lock_class(context.class_id)
    places = _places(db, context, true() if member_ids is None else Member.id.in_(member_ids))
    # A verdict that arrives now either shows in the grades that are read below, or waits and then posts its own.
    lock_learners(db, [student.user_id for students in places.values() for student in students if student.user_id])
    for column in db.scalars(_KNOWN_COLUMNS.filter_by(context_id=context.id)).all():
        _post(db, column, places)


def post_scores_of(user: User) -> None:
    """Runs when two accounts have become one, since a member may now have another place in a class."""
    for member, context in db.execute(select(Member, Context).join(Context).where(Member.user_id == user.id)).all():
        post_missing_scores(context, [member.id])


def _places(session: Session, context: Context, condition: ColumnElement[bool]) -> _Places:
    """A member has two places while their line of the roster is held by an account that they have not joined yet."""
    members = select(Member.id, Student).where(Member.context_id == context.id, Member.role == Role.STUDENT, condition)
    places: _Places = defaultdict(list)
    # Someone who leaves the class empties their line, which must not turn their score into a zero.
    on_line = (Student.id == Member.student_id) & (Member.user_id.is_(None) | Student.user_id.is_not(None))
    for is_theirs in (on_line, Student.user_id == Member.user_id):
        for member_id, student in session.execute(members.where(is_theirs, Student.class_id == context.class_id)):
            if student not in places[member_id]:
                places[member_id].append(student)
    return places


def _post(session: Session, column: GradeColumn, places: _Places) -> None:
    possible = column.assignment.possible
    if not (places and possible):
        return
    students = [student for each in places.values() for student in each]
    grades = select(StoredGrade.student_id, StoredGrade.points).filter_by(assignment_id=column.assignment_id)
    scores = select(Score).filter_by(column_id=column.id).execution_options(populate_existing=True)
    if len(students) <= MAX_NAMED_STUDENTS:
        grades = grades.where(StoredGrade.student_id.in_([student.id for student in students]))
        scores = scores.where(Score.member_id.in_(list(places)))
    earned = dict(session.execute(grades).all())
    told = {score.member_id: score for score in session.scalars(scores)}
    overrides = session.scalars(select(Override).filter_by(assignment_id=column.assignment_id))
    overridden = {student.id for student, _ in with_students(overrides, students)}
    now, messages = utc_now(), []
    for member_id, own in places.items():
        points, score = max(earned.get(student.id, 0.0) for student in own), told.get(member_id)
        if score and (score.points, score.possible) != (points, possible):
            score.points, score.possible = points, possible
            score.changed_at = max(now, score.changed_at + LEAST_INTERVAL)
        elif score is None and (points or any(student.id in overridden for student in own)):
            # Someone who has earned nothing yet keeps an empty cell. A zero would count in their total in the LMS.
            session.add(Score(column_id=column.id, member_id=member_id, points=points, possible=possible))
        else:
            continue
        messages.append(message(Errand.SCORE, column.context, column_id=column.id, member_id=member_id))
    post(session, messages)
