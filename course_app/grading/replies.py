"""Submissions as the API shows them to their author."""

from typing import Any

from flask import abort
from sqlalchemy import bindparam, select

from course_app.course.current import current_course, whole_course
from course_app.grading.languages import assigned_languages, what_to_install
from course_app.grading.models import StoredVerdict, Submission
from course_app.grading.queue.overview import Place, place_in_queue
from course_app.platform.storage.database import db, utc_now
from course_app.platform.words import say
from graders.model.source import Language
from graders.model.stored import decode_verdict
from graders.model.verdict import Verdict
from graders.report.presentation import present

PAGE_SIZE = 50
MAX_POLL_SECONDS = 15
PLACES_THAT_ASK_SOON = 80

_SUMMARY = select(
    Submission.id, Submission.exercise, Submission.language, Submission.created_at, Submission.status, Submission.score
).where(Submission.user_id == bindparam("user_id"))
_WHOLE = (
    _SUMMARY.add_columns(Submission.code, StoredVerdict.body, StoredVerdict.regrade_id.is_not(None).label("regraded"))
    .outerjoin(StoredVerdict, (StoredVerdict.submission_id == Submission.id) & StoredVerdict.is_current)
    .where(Submission.id == bindparam("id"))
)


def describe_submission(user_id: int, submission_id: int) -> dict[str, Any]:
    row = db.connection().execute(_WHOLE, {"user_id": user_id, "id": submission_id}).first()
    shown = dict(row._mapping) if row else abort(404, say("You have no such submission."))
    body = shown.pop("body")
    if note := _note_on(shown["exercise"], shown["language"], is_waiting=shown["status"] == "queued"):
        shown["note"] = note
    if shown["status"] != "queued":
        return shown | describe_verdict(decode_verdict(body), shown["exercise"])
    if (place := place_in_queue(submission_id)) is None:  # The verdict came just now.
        place = Place(is_running=True, ahead=0, first_failure=None)
    ahead = 0 if place.is_running else place.ahead
    return shown | {
        "status": "running" if place.is_running else "queued",
        "checks": [],
        "history": [],
        "first_failure": place.first_failure
        and describe_verdict(decode_verdict(place.first_failure), shown["exercise"]),
        "position": ahead,
        "retry_after": poll_seconds(ahead, waited=(utc_now() - shown["created_at"]).total_seconds()),
    }


def poll_seconds(ahead: int, waited: float) -> int:
    """Clients far back in line ask less often, so that their questions do not slow a long queue down.

    A new submission is asked for soon, since the jobs ahead may be a flood that is about to be set aside. That holds
    only near the front: at a deadline every submission is new, and their questions would delay those still arriving.
    """
    while_new = max(int(waited / 4), (ahead - PLACES_THAT_ASK_SOON) // 5, 0)
    return 1 + min(ahead // 10, while_new, MAX_POLL_SECONDS - 1)


def _note_on(exercise_id: str, language: Language, *, is_waiting: bool) -> str | None:
    """What the author of a submission must know that its verdict will not tell them."""
    exercise = current_course().exercises.get(exercise_id)
    for assigned in assigned_languages(exercise) if exercise else ():
        if assigned != language:
            return say(
                "This submission earns no points in your assignment, which counts only {language}.",
                language=assigned.capitalize(),
            )
    return what_to_install(language) if is_waiting else None


def worded_verdict(verdict: Verdict, exercise_id: str) -> dict[str, Any]:
    """It hides nothing. The exercise may have left the course."""
    original = whole_course().exercises.get(exercise_id)
    return present(verdict, original.spec.catalogues, original.language) if original else present(verdict)


def describe_verdict(verdict: Verdict, exercise_id: str) -> dict[str, Any]:
    """A timeline's diagnosis is the tutor's, so it is left out where the tutor is off."""
    exercise = current_course().exercises.get(exercise_id)
    shown = worded_verdict(verdict.for_learner(), exercise_id)
    if exercise and not exercise.has_tutor:
        for timeline in shown["history"]:
            timeline.pop("diagnosis", None)
            timeline.pop("diagnosis_locale", None)
    return shown


def describe_snippet(verdict: Verdict, lesson_id: str) -> dict[str, Any]:
    original = whole_course().lessons[lesson_id]
    return present(verdict.for_learner(), original.catalogues, original.language)


def list_submissions(
    user_id: int, exercise: str | None, language: Language | None, before: int | None
) -> dict[str, Any]:
    """A page of summaries, newest first."""
    query = _SUMMARY.order_by(Submission.id.desc()).limit(PAGE_SIZE + 1)
    if exercise is not None:
        query = query.where(Submission.exercise == exercise)
    if language is not None:
        query = query.where(Submission.language == language)
    if before is not None:
        query = query.where(Submission.id < before)
    rows = db.execute(query, {"user_id": user_id}).all()
    return {
        "submissions": [dict(row._mapping) for row in rows[:PAGE_SIZE]],
        "next": rows[PAGE_SIZE - 1].id if len(rows) > PAGE_SIZE else None,
    }
