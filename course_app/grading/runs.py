"""Snippets and trial runs: graded by the same workers, behind submissions, and then forgotten."""

import threading
import time
from typing import Annotated

import msgspec
from flask import abort
from msgspec import Meta, Struct
from sqlalchemy import delete, select
from werkzeug.exceptions import ServiceUnavailable

from course_app.course.current import current_course
from course_app.grading.intake import check_code, find_exercise
from course_app.grading.queue.dispatcher import current_dispatcher
from course_app.grading.queue.jobs import enqueue
from course_app.grading.queue.models import Job, Kind
from course_app.grading.queue.work import Run, SnippetRun, TrialRun
from course_app.platform.storage.database import db
from graders.authoring.trial import MAX_FAULTS, Fault
from graders.model.stored import decode_verdict
from graders.model.verdict import Verdict

PATIENCE_SECONDS = 25
BUSY = "The graders are busy, and submissions go first. Try this run again in a moment."
# A run holds one of the server's threads until it ends. Visitors cannot take the learners' places.
_waiting_rooms = {"learners": threading.BoundedSemaphore(18), "visitors": threading.BoundedSemaphore(6)}


class RunRequest(Struct):
    lesson: str | None = None
    snippet: str | None = None
    exercise: str | None = None
    check: str | None = None
    code: str | None = None
    faults: Annotated[list[Fault], Meta(max_length=MAX_FAULTS)] = []


def plan_run(wanted: RunRequest, *, signed_in: bool) -> Run:
    if wanted.code is not None:
        check_code(wanted.code)
    if wanted.lesson is not None and wanted.snippet is not None:
        return _plan_snippet(wanted.lesson, wanted.snippet, wanted.code, signed_in=signed_in)
    if wanted.exercise is None or wanted.code is None or wanted.check is None:
        abort(400, 'Send either "lesson" and "snippet", or "exercise", "code" and "check".')
    if not signed_in:
        abort(401, "Sign in to run your own code.")
    checks = find_exercise(wanted.exercise).spec.checks
    if (check := next((c for c in checks if c.name == wanted.check and not c.hidden), None)) is None:
        abort(404, f"This exercise has no visible check {wanted.check[:80]!r}.")
    if wanted.faults and not check.takes_faults:
        abort(422, "This check has a server of its own, so faults cannot be added to it.")
    return TrialRun(wanted.exercise, wanted.code, check.name, wanted.faults)


def _plan_snippet(lesson_id: str, snippet_id: str, code: str | None, *, signed_in: bool) -> SnippetRun:
    course = current_course()
    lesson = course.lessons.get(lesson_id) or abort(404, f"There is no lesson {lesson_id[:80]!r}.")
    snippet = lesson.snippets.get(snippet_id) or abort(404, f"This lesson has no snippet {snippet_id[:80]!r}.")
    if code not in (None, snippet.code) and not signed_in:
        abort(401, "Sign in to run your own code.")
    scenarios = snippet.scenarios.relative_to(course.folder).as_posix() if snippet.scenarios else None
    return SnippetRun(snippet.code if code is None else code, scenarios, snippet.scenario)


def perform_run(run: Run, user_id: int | None) -> Verdict:
    room = _waiting_rooms["learners" if user_id else "visitors"]
    if not room.acquire(blocking=False):
        raise ServiceUnavailable(BUSY, retry_after=2)
    try:
        result = _queue_and_collect(run, user_id)
    finally:
        room.release()
    if result is None:
        raise ServiceUnavailable(BUSY, retry_after=10)
    return decode_verdict(result)


def _queue_and_collect(run: Run, user_id: int | None) -> str | None:
    dispatcher = current_dispatcher()
    dispatcher.publish_course()
    job_id = enqueue(db, Kind.RUN, user_id, request=msgspec.json.encode(run).decode())
    db.commit()
    dispatcher.ring()
    deadline = time.monotonic() + PATIENCE_SECONDS
    result = None
    while result is None and dispatcher.has_workers and time.monotonic() < deadline:
        dispatcher.wait(job_id, 1)  # Not longer, as the news of its end may be lost.
        result = db.scalar(select(Job.result).filter_by(id=job_id))
    db.execute(delete(Job).filter_by(id=job_id))
    db.commit()
    return result
