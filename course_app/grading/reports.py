"""Submissions as the API shows them to their author."""

from typing import Any

from flask import abort
from sqlalchemy import bindparam, select

from course_app.grading.models import StoredVerdict, Submission
from course_app.grading.queue.overview import place_in_queue
from course_app.platform.storage.database import db
from graders.model.stored import decode_verdict
from graders.report.presentation import present

PAGE = 50
MAX_POLL_SECONDS = 15

_SUMMARY = select(Submission.id, Submission.exercise, Submission.created_at, Submission.status, Submission.score).where(
    Submission.user_id == bindparam("user_id")
)
_WHOLE = (
    _SUMMARY.add_columns(Submission.code, StoredVerdict.body, StoredVerdict.regrade_id.is_not(None).label("regraded"))
    .outerjoin(StoredVerdict, (StoredVerdict.submission_id == Submission.id) & StoredVerdict.is_current)
    .where(Submission.id == bindparam("id"))
)


def report(user_id: int, submission_id: int) -> dict[str, Any]:
    row = db.connection().execute(_WHOLE, {"user_id": user_id, "id": submission_id}).first()
    shown = dict(row._mapping) if row else abort(404, "You have no such submission.")
    body = shown.pop("body")
    if shown["status"] != "queued":
        return shown | present(decode_verdict(body).for_learner())
    place = place_in_queue(submission_id)  # None if the verdict came just now
    ahead = place.ahead if place and not place.running else 0
    return shown | {
        "status": "queued" if place and not place.running else "running",
        "checks": [],
        "history": [],
        "position": ahead,
        # Those far back ask seldom, so a long queue is not slowed by its own audience.
        "retry_after": min(1 + ahead // 10, MAX_POLL_SECONDS),
    }


def listing(user_id: int, exercise: str | None, before: int | None) -> dict[str, Any]:
    """A page of summaries, newest first."""
    query = _SUMMARY.order_by(Submission.id.desc()).limit(PAGE + 1)
    if exercise is not None:
        query = query.where(Submission.exercise == exercise)
    if before is not None:
        query = query.where(Submission.id < before)
    rows = db.execute(query, {"user_id": user_id}).all()
    return {
        "submissions": [dict(row._mapping) for row in rows[:PAGE]],
        "next": rows[PAGE - 1].id if len(rows) > PAGE else None,
    }
