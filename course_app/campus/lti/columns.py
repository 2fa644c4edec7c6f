"""Which columns of the LMS's gradebook get an assignment's scores. The caller commits."""

from typing import Any

from sqlalchemy import select

from course_app.campus.lti.claims import SCORE_SCOPE, Launch
from course_app.campus.lti.messages import Errand, message
from course_app.campus.lti.models import Context, GradeColumn
from course_app.campus.lti.scores import post_missing_scores
from course_app.classes.classroom_models import lock_class
from course_app.classes.models import Assignment
from course_app.platform.outbox.messages import post
from course_app.platform.storage.database import db


def describe_column(assignment: Assignment) -> dict[str, Any]:
    """The platform keeps `resourceId`, by which the column is found again."""
    return {"label": assignment.title, "scoreMaximum": assignment.possible, "resourceId": f"assignment-{assignment.id}"}


def note_column(context: Context, assignment: Assignment, launch: Launch) -> None:
    """A launch names its link's column, if the link has one."""
    if not (launch.link and launch.grades and SCORE_SCOPE in launch.grades.scope):
        return
    known = _columns(context, assignment)
    if launch.grades.lineitem:
        if launch.grades.lineitem not in known:
            name_column(context, assignment, launch.grades.lineitem)
    elif not any(column.url or column.link_id for column in known.values()):
        look_for_column(context, assignment, launch.link.id)


def look_for_column(context: Context, assignment: Assignment, link_id: str | None = None) -> None:
    """Scores must reach the LMS even if everyone comes to the assignment by another way than its link."""
    if not assignment.possible:
        return
    lock_class(context.class_id)
    column = _columns(context, assignment).get("") or _new_column(context, assignment)
    column.link_id = link_id or column.link_id
    db.flush()
    post(db, [message(Errand.COLUMN, context, column_id=column.id)])


def name_column(context: Context, assignment: Assignment, *urls: str) -> None:
    """The search for a column ends, and those that are new get the scores that have been earned so far."""
    lock_class(context.class_id)
    known = _columns(context, assignment)
    if "" in known:
        db.delete(known[""])
    for url in set(urls) - known.keys():
        _new_column(context, assignment, url)
    post_missing_scores(context)


def _columns(context: Context, assignment: Assignment) -> dict[str, GradeColumn]:
    columns = db.scalars(select(GradeColumn).filter_by(context_id=context.id, assignment_id=assignment.id))
    return {column.url: column for column in columns}


def _new_column(context: Context, assignment: Assignment, url: str = "") -> GradeColumn:
    db.add(column := GradeColumn(context_id=context.id, assignment_id=assignment.id, url=url))
    return column
