"""A job's life: enqueued, claimed under a lease, then finished, set aside or given back.

Every change is one conditional statement, so any number of processes can share the table. Callers commit.
"""

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import String, bindparam, delete, exists, func, insert, select, update
from sqlalchemy.orm import Session, aliased

from course_app.grading.queue.course_code import SERVED_VERSION
from course_app.grading.queue.models import Job, Kind
from course_app.grading.queue.turns import standing_of
from course_app.grading.verdicts import add_verdict, record_verdict
from course_app.platform.storage.database import utc_now
from graders.model.source import LANGUAGES, Language
from graders.model.stored import encode_verdict
from graders.model.verdict import Verdict

LEASE = timedelta(seconds=15)
PICKUP_TIME = timedelta(milliseconds=50)  # A job that has waited this long has found no idle worker.


class Claim(NamedTuple):
    """One attempt at one job. It no longer holds once the job has been claimed again."""

    job_id: int
    attempt: int
    worker: str
    user_id: int | None
    submission_id: int | None
    regrade_id: int | None
    request: str | None


CLAIM_COLUMNS = (Job.id, Job.attempts, Job.worker, Job.user_id, Job.submission_id, Job.regrade_id, Job.request)
_ENQUEUE = insert(Job).returning(Job.id)


def enqueue(
    session: Session,
    kind: Kind,
    user_id: int | None,
    *,
    language: Language = "python",
    submission_id: int | None = None,
    request: str | None = None,
) -> int:
    standing = standing_of(session, user_id)
    place = {"turn_at": standing.turn_of(kind), "is_slow": standing.is_slow}
    job = {"kind": kind.value, "user_id": user_id, "submission_id": submission_id, "request": request}
    return session.connection().execute(_ENQUEUE, job | place | {"language": language}).scalar_one()


# A learner has one worker at a time, so one learner's flood leaves the other workers free.
_running = aliased(Job)
_OWNER_IS_BEING_SERVED = exists().where(
    _running.user_id == Job.user_id, _running.worker.is_not(None), _running.kind != Kind.REGRADE
)
_DUE = (Job.ready_at <= bindparam("now")) & ~_OWNER_IS_BEING_SERVED
_IN_LANGUAGES = Job.language.in_(bindparam("languages", type_=String, expanding=True))
_VERSION = bindparam("version", type_=String)
_NEXT = (
    select(Job.id)
    .where(_DUE, _IN_LANGUAGES, func.coalesce(SERVED_VERSION.scalar_subquery(), _VERSION) == _VERSION)
    .order_by(Job.turn_at, Job.id)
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


def claim_next(
    session: Session, worker: str, course_version: str, languages: Sequence[Language] = ("python",)
) -> Claim | None:
    """The first job in line that is due, in one of these languages. None also if the site serves another course."""
    now = utc_now()
    values = {"now": now, "version": course_version, "worker": worker, "lease_until": now + LEASE}
    row = session.connection().execute(_CLAIM, values | {"languages": languages}).first()
    return Claim._make(row) if row else None


def count_due(session: Session, at_most: int) -> Counter[Language]:
    """Each language is counted by itself, so that jobs which no worker can take hide no others."""
    due = select(Job.id).where(_DUE, Job.language == bindparam("language")).limit(at_most).subquery()
    count, now = select(func.count()).select_from(due), utc_now()
    return Counter({each: session.execute(count, {"now": now, "language": each}).scalar_one() for each in LANGUAGES})


_CLAIM_HOLDS = (
    (Job.id == bindparam("job_id")) & (Job.attempts == bindparam("attempt")) & (Job.worker == bindparam("holder"))
)
_UPDATE = update(Job).where(_CLAIM_HOLDS)
_REMOVE = delete(Job).where(_CLAIM_HOLDS)


def _parameters_of(claim: Claim) -> dict[str, object]:
    return {"job_id": claim.job_id, "attempt": claim.attempt, "holder": claim.worker}


def update_claimed(session: Session, claim: Claim, **values: object) -> bool:
    """Change the job, if the claim still holds."""
    return session.connection().execute(_UPDATE, _parameters_of(claim) | values).rowcount == 1


def renew(session: Session, claim: Claim) -> None:
    update_claimed(session, claim, lease_until=utc_now() + LEASE)


def store_first_failure(session: Session, claim: Claim, so_far: Verdict) -> None:
    update_claimed(session, claim, first_failure=encode_verdict(so_far))


_QUICK_JOB_WAITS = select(exists().where(_DUE, _IN_LANGUAGES, ~Job.is_slow, Job.kind != Kind.REGRADE))
_RUNNING_SLOW_JOBS = select(Job.id).where(Job.worker.is_not(None), Job.is_slow).order_by(Job.id)


def must_make_way(session: Session, claim: Claim, languages: Sequence[Language] = ("python",)) -> bool:
    """Whether a job that has used up its allowance of CPU time should free its worker for a job that may be quick."""
    connection = session.connection()
    if not connection.scalar(_QUICK_JOB_WAITS, {"now": utc_now() - PICKUP_TIME, "languages": languages}):
        return False
    # Of the jobs already marked as slow only the newest makes way, and never the last one. So slow work also ends.
    slow = connection.scalars(_RUNNING_SLOW_JOBS).all()
    return claim.job_id not in slow or (len(slow) > 1 and claim.job_id == slow[-1])


def set_aside(session: Session, claim: Claim) -> None:
    """Put the job back, marked as slow. Nothing went wrong, so the attempt does not count."""
    waiting = {"worker": None, "lease_until": None, "ready_at": utc_now()}
    update_claimed(session, claim, is_slow=True, attempts=claim.attempt - 1, **waiting)


def finish(session: Session, claim: Claim, verdict: Verdict, exercise_version: str) -> bool:
    """Store the job's verdict. A worker that has lost its claim stores nothing, and gets False."""
    if claim.submission_id is None:
        return update_claimed(session, claim, worker=None, lease_until=None, result=encode_verdict(verdict))
    if not session.connection().execute(_REMOVE, _parameters_of(claim)).rowcount:
        return False
    if claim.regrade_id is None:
        record_verdict(session, claim.submission_id, verdict, exercise_version)
    else:
        add_verdict(session, claim.submission_id, verdict, exercise_version, regrade_id=claim.regrade_id)
    return True
