"""Storing verdicts. None is ever overwritten: a newer one only takes over as the current one."""

from sqlalchemy import bindparam, insert, update
from sqlalchemy.orm import Session

from course_app.grading.models import FailedCheck, StoredVerdict, Submission
from course_app.grading.progress import refresh_progress
from graders.model.stored import encode_verdict
from graders.model.verdict import Verdict

_ADD = insert(StoredVerdict).returning(StoredVerdict.id)
_ADD_FAILURES = insert(FailedCheck)
_CLEAR_CURRENT = (
    update(StoredVerdict).where(StoredVerdict.submission_id == bindparam("submission")).values(is_current=False)
)
_SET_OUTCOME = (
    update(Submission)
    .where(Submission.id == bindparam("submission"))
    .returning(Submission.user_id, Submission.exercise)
)


def record_verdict(session: Session, submission_id: int, verdict: Verdict, exercise_version: str) -> None:
    """Make this the submission's current verdict, and bring its author's progress up to date."""
    connection = session.connection()
    outcome = {"submission": submission_id, "status": verdict.status, "score": verdict.score}
    user_id, exercise = connection.execute(_SET_OUTCOME, outcome).one()
    connection.execute(_CLEAR_CURRENT, {"submission": submission_id})
    add_verdict(session, submission_id, verdict, exercise_version, regrade_id=None)
    refresh_progress(session, exercise, [user_id])


def add_verdict(
    session: Session, submission_id: int, verdict: Verdict, exercise_version: str, *, regrade_id: int | None
) -> None:
    """Store a verdict. One that belongs to a regrade is only a proposal until the regrade is applied."""
    connection = session.connection()
    row = {
        "submission_id": submission_id,
        "regrade_id": regrade_id,
        "is_current": regrade_id is None,
        "exercise_version": exercise_version,
        "status": verdict.status,
        "score": verdict.score,
        "body": encode_verdict(verdict),
    }
    verdict_id = connection.execute(_ADD, row).scalar_one()
    if failed := {check.name for check in verdict.checks if check.has_failed}:
        connection.execute(_ADD_FAILURES, [{"verdict_id": verdict_id, "name": name} for name in failed])
