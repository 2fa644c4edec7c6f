"""Comments on a submission, between a class's staff and its author. The caller commits."""

from collections.abc import Sequence

from sqlalchemy import Row, func, select

from course_app.accounts.models import User
from course_app.classes.classroom_models import Classroom, Student
from course_app.classes.entries import parse_text
from course_app.classes.models import Comment
from course_app.grading.models import Submission
from course_app.platform.forms.refusals import Refused
from course_app.platform.storage.database import db
from course_app.platform.words import say

MAX_COMMENT = 5_000
MAX_COMMENTS = 200  # on one submission, in one class
MAX_LISTED = 100


def comments_on(class_id: int, submission: Submission) -> Sequence[Comment]:
    return db.scalars(
        select(Comment).filter_by(class_id=class_id, submission_id=submission.id).order_by(Comment.id)
    ).all()


def threads_on(class_id: int, submission: Submission) -> list[tuple[int | None, str, list[Comment]]]:
    """Each line that has comments, with its code. Those on the whole submission come first, under None."""
    lines, threads = _lines_of(submission), dict[int | None, list[Comment]]()
    for comment in sorted(comments_on(class_id, submission), key=lambda each: each.line or 0):
        threads.setdefault(comment.line, []).append(comment)
    return [(line, lines[line - 1] if line else "", comments) for line, comments in threads.items()]


def add_comment(class_id: int, submission: Submission, author: User, text: str, line: str, *, is_staff: bool) -> None:
    last = len(_lines_of(submission))
    if line.strip() not in ("", *map(str, range(1, last + 1))):
        raise Refused("line", say("Enter a line from 1 to {last_line}, or leave this empty.", last_line=str(last)))
    if len(comments_on(class_id, submission)) >= MAX_COMMENTS:
        raise Refused(None, say("A submission can have at most {limit} comments.", limit=MAX_COMMENTS))
    db.add(
        Comment(
            class_id=class_id,
            submission_id=submission.id,
            line=int(line) if line.strip() else None,
            text=parse_text(text, "text", longest=MAX_COMMENT),
            author=author.name,
            is_from_staff=is_staff,
        )
    )


def latest_comments(classroom: Classroom, student: Student | None = None) -> Sequence[Row[Comment, str, Student]]:
    """The last comment on each submission, with its exercise and student. Those that await the staff come first."""
    last = select(func.max(Comment.id)).filter_by(class_id=classroom.id).group_by(Comment.submission_id)
    query = (
        select(Comment, Submission.exercise, Student)
        .join(Submission, Submission.id == Comment.submission_id)
        .join(Student, (Student.user_id == Submission.user_id) & (Student.class_id == Comment.class_id))
    )
    if student:
        query = query.where(Student.id == student.id)
    ordered = query.where(Comment.id.in_(last)).order_by(Comment.is_from_staff, Comment.id.desc())
    return db.execute(ordered.limit(MAX_LISTED)).all()


def _lines_of(submission: Submission) -> list[str]:
    """As the editor numbers them. `str.splitlines` would also break at a form feed."""
    return submission.code.replace("\r\n", "\n").replace("\r", "\n").split("\n")
