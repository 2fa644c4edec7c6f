"""A job's life: enqueued, claimed under a lease, then finished or given back.

Every change is one conditional statement, so any number of processes can share the table. Callers commit.
"""

from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import String, bindparam, delete, exists, func, insert, select, update
from sqlalchemy.orm import Session, aliased

from course_app.grading.progress import lock_learners
from course_app.grading.queue.models import Job, Kind
from course_app.grading.queue.versions import SERVED_VERSION
from course_app.grading.verdicts import add_verdict, record_verdict
from course_app.platform.storage.database import utc_now
from graders.model.stored import encode_verdict
from graders.model.verdict import Verdict

LEASE = timedelta(seconds=15)


class Claim(NamedTuple):
    """One attempt at one job. It is void once the job has been claimed again."""

    job_id: int
    attempt: int
    worker: str
    submission_id: int | None
    regrade_id: int | None
    request: str | None


CLAIM_COLUMNS = (Job.id, Job.attempts, Job.worker, Job.submission_id, Job.regrade_id, Job.request)

# Learners take turns: a job goes one round after its owner's last, or else into the next round to begin.
_WAITING = (Job.kind == bindparam("job_kind")) & Job.ready_at.is_not(None)
_OWN_LAST_TURN = select(func.max(Job.turn)).where(_WAITING, Job.user_id == bindparam("owner"))
_PRESENT_TURN = select(Job.turn).where(_WAITING).order_by(Job.turn).limit(1)
_ENQUEUE = (
    insert(Job)
    .values(
        kind=bindparam("job_kind"),
        user_id=bindparam("owner"),
        turn=func.coalesce(_OWN_LAST_TURN.scalar_subquery(), _PRESENT_TURN.scalar_subquery(), 0) + 1,
    )
    .returning(Job.id)
)


def enqueue(
    session: Session, kind: Kind, user_id: int | None, *, submission_id: int | None = None, request: str | None = None
) -> int:
    if user_id is not None:
        lock_learners(session, [user_id])  # or a flood of simultaneous requests would all get the same turn
    job = {"job_kind": kind.value, "owner": user_id, "submission_id": submission_id, "request": request}
    return session.connection().execute(_ENQUEUE, job).scalar_one()


# A learner has one worker at a time, so a flood of slow code leaves the other workers free.
_running = aliased(Job)
_OWNER_IS_BEING_SERVED = exists().where(
    _running.user_id == Job.user_id, _running.worker.is_not(None), _running.kind != Kind.REGRADE
)
_DUE = (Job.ready_at <= bindparam("now")) & ~_OWNER_IS_BEING_SERVED
_VERSION = bindparam("version", type_=String)
_NEXT = (
    select(Job.id)
    .where(_DUE, func.coalesce(SERVED_VERSION.scalar_subquery(), _VERSION) == _VERSION)
    .order_by(Job.kind, Job.turn, Job.id)
    .limit(1)
    .with_for_update(skip_locked=True)
    .correlate(None)
)
_CLAIM = (
    update(Job)
    .where(Job.id == _NEXT.scalar_subquery())
    .values(attempts=Job.attempts + 1, ready_at=None)
    .returning(*CLAIM_COLUMNS)
)


def claim_next(session: Session, worker: str, course_version: str) -> Claim | None:
    """The most urgent job that is due, unless learners are being served another version of the course."""
    now = utc_now()
    values = {"now": now, "version": course_version, "worker": worker, "lease_until": now + LEASE}
    row = session.connection().execute(_CLAIM, values).first()
    return Claim._make(row) if row else None


def count_due(session: Session, at_most: int) -> int:
    due = select(Job.id).where(_DUE).limit(at_most).subquery()
    return session.execute(select(func.count()).select_from(due), {"now": utc_now()}).scalar_one()


_STILL_OURS = (
    (Job.id == bindparam("job_id")) & (Job.attempts == bindparam("attempt")) & (Job.worker == bindparam("holder"))
)
_AMEND = update(Job).where(_STILL_OURS)
_REMOVE = delete(Job).where(_STILL_OURS)


def _fence(claim: Claim) -> dict[str, object]:
    return {"job_id": claim.job_id, "attempt": claim.attempt, "holder": claim.worker}


def amend(session: Session, claim: Claim, **values: object) -> bool:
    """Change the job, if the claim still holds."""
    return session.connection().execute(_AMEND, _fence(claim) | values).rowcount == 1


def renew(session: Session, claim: Claim) -> None:
    amend(session, claim, lease_until=utc_now() + LEASE)


def finish(session: Session, claim: Claim, verdict: Verdict, exercise_version: str) -> bool:
    """Store the job's verdict. A worker that has lost its claim stores nothing, and gets False."""
    if claim.submission_id is None:
        return amend(session, claim, worker=None, lease_until=None, result=encode_verdict(verdict))
    if not session.connection().execute(_REMOVE, _fence(claim)).rowcount:
        return False
    if claim.regrade_id is None:
        record_verdict(session, claim.submission_id, verdict, exercise_version)
    else:
        add_verdict(session, claim.submission_id, verdict, exercise_version, regrade_id=claim.regrade_id)
    return True
