"""Taking a submission in: checked, stored once however often it is sent, and only then acknowledged."""

import re
import threading

from flask import abort
from sqlalchemy import bindparam, insert, select
from sqlalchemy.exc import IntegrityError

from course_app.course.current import current_course
from course_app.course.model import CourseExercise
from course_app.grading.models import Submission
from course_app.grading.queue.dispatcher import current_dispatcher
from course_app.grading.queue.jobs import enqueue
from course_app.grading.queue.models import Kind
from course_app.grading.queue.overview import place_in_queue
from course_app.grading.write_line import WriteLine
from course_app.platform.limits import limiter
from course_app.platform.storage.database import db
from graders.model.source import MAX_SOURCE_BYTES

RATE = "60 per minute"
MOMENT_SECONDS = 3
# Each waiting request holds one of the server's threads. The rest are answered at once.
_waiting_room = threading.BoundedSemaphore(12)
_write_line = WriteLine()

_KEY = re.compile(r"[ -~]{1,255}")
_EARLIER = select(Submission.id, Submission.exercise, Submission.code).where(
    Submission.user_id == bindparam("user_id"), Submission.idempotency_key == bindparam("idempotency_key")
)
_STORE = insert(Submission).returning(Submission.id)


def find_exercise(exercise_id: str) -> CourseExercise:
    return current_course().exercises.get(exercise_id) or abort(404, f"There is no exercise {exercise_id[:80]!r}.")


def check_code(code: str) -> None:
    if len(code.encode()) > MAX_SOURCE_BYTES:
        abort(413, f"The code is over the limit of {MAX_SOURCE_BYTES // 1024} KiB.")


def read_key(header: str | None) -> str:
    """The key, whether it was sent bare or quoted."""
    if header is None:
        abort(400, "Send an Idempotency-Key header: a new random value for each submission, the same on its retries.")
    if not _KEY.fullmatch(key := header.strip('"')):
        abort(400, "The Idempotency-Key must be 1 to 255 printable ASCII characters.")
    return key


def submit(user_id: int, exercise: str, code: str, key: str) -> int:
    """Store the submission unless its key is known, wait a moment for its verdict, and return its id."""
    row = {"user_id": user_id, "idempotency_key": key, "exercise": exercise, "code": code}
    submission_id, job_id = _find_repeat(row) or _store(user_id, row)
    if job_id and _waiting_room.acquire(blocking=False):
        try:
            current_dispatcher().wait(job_id, MOMENT_SECONDS)
        finally:
            _waiting_room.release()
    return submission_id


def _find_repeat(row: dict[str, object]) -> tuple[int, int | None] | None:
    if (earlier := db.connection().execute(_EARLIER, row).first()) is None:
        return None
    if (earlier.exercise, earlier.code) != (row["exercise"], row["code"]):
        abort(422, "This Idempotency-Key was already used for another submission. Send a new key with new code.")
    place = place_in_queue(earlier.id)
    return earlier.id, place.id if place else None


def _store(user_id: int, row: dict[str, object]) -> tuple[int, int | None]:
    _count_against_limit()
    dispatcher = current_dispatcher()
    dispatcher.publish_course()
    try:
        with _write_line.turn():
            submission_id = db.connection().execute(_STORE, row).scalar_one()
            job_id = enqueue(db, Kind.SUBMISSION, user_id, submission_id=submission_id)
            db.commit()
    except IntegrityError:  # The same request, sent twice at once, got there first. Or the account has just gone.
        db.rollback()
        return _find_repeat(row) or abort(401, "Sign in to continue.")
    dispatcher.ring()
    return submission_id, job_id


@limiter.limit(RATE)
def _count_against_limit() -> None:
    """Only a new submission counts: asking again about one that is stored is always allowed."""
