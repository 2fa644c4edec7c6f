"""How much one account may have waiting in the queue, and how much it may store."""

from sqlalchemy import Integer, bindparam, func, select
from werkzeug.exceptions import RequestEntityTooLarge, ServiceUnavailable, TooManyRequests

from course_app.grading.models import StoredVerdict, Submission
from course_app.grading.progress import lock_learners
from course_app.grading.queue.models import Job, Kind
from course_app.platform.storage.database import db
from course_app.platform.words import say
from graders.words.templates import Plural

MAX_UNGRADED_SUBMISSIONS = 30
MAX_UNFINISHED_RUNS = 2
MAX_VISITORS_RUNS = 8  # for all visitors together
MAX_STORED_SUBMISSIONS = 10_000
MAX_STORED_MIB = 100

_TOO_MANY_RUNS = Plural(
    "runs",
    "You have {runs} run that has not finished, which is the limit. Wait for it.",
    "You have {runs} runs that have not finished, which is the limit. Wait for one of them.",
)
_TOO_MANY_WAITING = Plural(
    "submissions",
    "You have {submissions} submission waiting, which is the limit. This one was not stored.",
    "You have {submissions} submissions waiting, which is the limit. This one was not stored.",
)
_ACCOUNT_FULL = Plural(
    "submissions",
    "This submission was not stored, because your account is full: it may hold {submissions} submission, and {mib} "
    "MiB of code and verdicts. Your earlier work is kept.",
    "This submission was not stored, because your account is full: it may hold {submissions} submissions, and {mib} "
    "MiB of code and verdicts. Your earlier work is kept.",
)

_OWNER = bindparam("owner", type_=Integer)
_UNFINISHED = select(func.count()).where(Job.kind == bindparam("job_kind"), Job.result.is_(None))
_OWN_UNFINISHED = _UNFINISHED.where(Job.user_id == _OWNER)
_VISITORS_UNFINISHED = _UNFINISHED.where(Job.user_id.is_(None))
# A regrade's verdicts do not count, because an instructor asked for them.
_VERDICT_BYTES = select(func.sum(func.length(StoredVerdict.body))).where(
    StoredVerdict.submission_id == Submission.id, StoredVerdict.regrade_id.is_(None)
)
_BYTES = func.length(Submission.code) + func.coalesce(_VERDICT_BYTES.scalar_subquery(), 0)
_STORED = select(func.count(), func.coalesce(func.sum(_BYTES), 0)).where(Submission.user_id == _OWNER)


def check_room_in_queue(kind: Kind, user_id: int | None) -> None:
    """Call it in the transaction that adds the job, so that simultaneous requests are counted one by one."""
    if user_id is None:
        if db.connection().execute(_VISITORS_UNFINISHED, {"job_kind": kind.value}).scalar_one() >= MAX_VISITORS_RUNS:
            message = say("Too many visitors are running snippets. Try again in a moment.")
            raise ServiceUnavailable(message, retry_after=2)
        return
    lock_learners(db, [user_id])
    unfinished = db.connection().execute(_OWN_UNFINISHED, {"job_kind": kind.value, "owner": user_id}).scalar_one()
    if kind == Kind.RUN and unfinished >= MAX_UNFINISHED_RUNS:
        raise TooManyRequests(say(_TOO_MANY_RUNS, runs=unfinished), retry_after=2)
    if kind == Kind.SUBMISSION and unfinished >= MAX_UNGRADED_SUBMISSIONS:
        raise TooManyRequests(say(_TOO_MANY_WAITING, submissions=unfinished), retry_after=5)


def check_room_in_storage(user_id: int) -> None:
    submissions, stored_bytes = db.connection().execute(_STORED, {"owner": user_id}).one()
    if submissions >= MAX_STORED_SUBMISSIONS or stored_bytes >= MAX_STORED_MIB << 20:
        raise RequestEntityTooLarge(say(_ACCOUNT_FULL, submissions=MAX_STORED_SUBMISSIONS, mib=MAX_STORED_MIB))
