"""Taking a submission in: checked, stored once however often it is sent, and only then acknowledged."""

import re

from blinker import Signal
from flask import abort
from sqlalchemy import bindparam, insert, select
from sqlalchemy.exc import IntegrityError
from werkzeug.exceptions import HTTPException

from course_app.course.current import current_course
from course_app.course.model import CourseExercise
from course_app.grading.languages import what_to_install
from course_app.grading.models import Submission
from course_app.grading.queue.dispatcher import current_dispatcher
from course_app.grading.queue.jobs import enqueue
from course_app.grading.queue.models import Job, Kind
from course_app.grading.queue.overview import job_of
from course_app.grading.quotas import check_room_in_queue, check_room_in_storage
from course_app.grading.write_lock import write_lock
from course_app.platform.limits import limiter
from course_app.platform.storage.database import db
from course_app.platform.words import say
from graders.model.source import MAX_SOURCE_BYTES, Language
from graders.words.writing import paragraph

SUBMISSION_RATE = "60 per minute"
VERDICT_WAIT_SECONDS = 3

# Sent with the submission's id, `exercise` and `language`, before the commit. A receiver may refuse it by aborting.
submission_stored = Signal()

_KEY = re.compile(r"[ -~]{1,255}")
_EARLIER = select(Submission.id, Submission.exercise, Submission.language, Submission.code).where(
    Submission.user_id == bindparam("user_id"), Submission.idempotency_key == bindparam("idempotency_key")
)
_STORE = insert(Submission).returning(Submission.id)
_HAS_FAILURE = select(Job.first_failure.is_not(None).label("has_failure")).where(Job.id == bindparam("job_id"))


def find_exercise(exercise_id: str) -> CourseExercise:
    exercise = current_course().exercises.get(exercise_id)
    return exercise or abort(404, say("There is no exercise {id}.", id=repr(exercise_id[:80])))


def check_code(code: str) -> None:
    if len(code.encode()) > MAX_SOURCE_BYTES:
        abort(413, say("The code is over the limit of {kib} KiB.", kib=MAX_SOURCE_BYTES // 1024))


def read_key(header: str | None) -> str:
    """The key, whether it was sent bare or quoted."""
    if header is None:
        abort(
            400, say("Send an Idempotency-Key header: a new random value for each submission, the same on its retries.")
        )
    if not _KEY.fullmatch(key := header.strip('"')):
        abort(400, say("The Idempotency-Key must be 1 to 255 printable ASCII characters."))
    return key


def submit(
    user_id: int, exercise: str, language: Language, code: str, key: str, *, until_first_failure: bool = False
) -> int:
    """Store the submission unless its key is known, wait briefly for its verdict, and return its id."""
    row = {"user_id": user_id, "idempotency_key": key, "exercise": exercise, "language": language, "code": code}
    submission_id, job_id = _find_repeat(row) or _store(user_id, language, row)

    def can_reply() -> bool | None:
        job = db.connection().execute(_HAS_FAILURE, {"job_id": job_id}).first()
        return True if job is None or (until_first_failure and job.has_failure) else None

    if job_id:
        current_dispatcher().wait(job_id, VERDICT_WAIT_SECONDS, can_reply)
    return submission_id


def _find_repeat(row: dict[str, object]) -> tuple[int, int | None] | None:
    """The ids of the submission with this key and, while it waits, of its job."""
    if (earlier := db.connection().execute(_EARLIER, row).first()) is None:
        return None
    if (earlier.exercise, earlier.language, earlier.code) != (row["exercise"], row["language"], row["code"]):
        abort(422, say("This Idempotency-Key was already used for another submission. Send a new key with new code."))
    return earlier.id, job_of(earlier.id)


def _store(user_id: int, language: Language, row: dict[str, object]) -> tuple[int, int | None]:
    _count_against_rate()
    check_room_in_storage(user_id)
    dispatcher = current_dispatcher()
    if not dispatcher.workers_may_join and (remedy := what_to_install(language)):
        abort(422, paragraph([say("This was not submitted."), remedy]))
    dispatcher.publish_course()
    try:
        with write_lock.held():
            check_room_in_queue(Kind.SUBMISSION, user_id)
            submission_id = db.connection().execute(_STORE, row).scalar_one()
            submission_stored.send(submission_id, exercise=row["exercise"], language=language)
            job_id = enqueue(db, Kind.SUBMISSION, user_id, language=language, submission_id=submission_id)
            db.commit()
    except IntegrityError:  # A copy of this request was stored first, or the account has just been deleted.
        db.rollback()
        return _find_repeat(row) or abort(401, say("Sign in to continue."))
    except HTTPException:
        db.rollback()  # Other writers should not wait while the refusal is sent.
        raise
    dispatcher.wake_worker(language)
    return submission_id, job_id


@limiter.limit(SUBMISSION_RATE)
def _count_against_rate() -> None:
    """Only a new submission counts: asking again about one that is stored is always allowed."""
