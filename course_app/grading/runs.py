"""Snippets and trial runs: graded by the same workers as submissions, and then forgotten."""

from typing import Annotated

import msgspec
from flask import abort
from msgspec import Meta, Struct
from sqlalchemy import bindparam, delete, select
from werkzeug.exceptions import ServiceUnavailable

from course_app.course.current import current_course
from course_app.grading.intake import check_code, find_exercise
from course_app.grading.languages import check_can_run, offered_language
from course_app.grading.queue.dispatcher import current_dispatcher
from course_app.grading.queue.jobs import enqueue
from course_app.grading.queue.models import Job, Kind
from course_app.grading.queue.work import RunWork, SnippetWork, TrialWork
from course_app.grading.quotas import check_room_in_queue
from course_app.grading.write_lock import write_lock
from course_app.platform.storage.database import db
from course_app.platform.words import say
from graders.authoring.trial import MAX_FAULTS, TrialFault
from graders.model.source import Language
from graders.model.stored import decode_verdict
from graders.model.verdict import Verdict

RUN_WAIT_SECONDS = 25

_RESULT = select(Job.result).where(Job.id == bindparam("job_id"))
_REMOVE = delete(Job).where(Job.id == bindparam("job_id"))


class RunRequest(Struct):
    lesson: str | None = None
    snippet: str | None = None
    exercise: str | None = None
    check: str | None = None
    code: str | None = None
    language: Language | None = None  # A snippet has its own.
    faults: Annotated[list[TrialFault], Meta(max_length=MAX_FAULTS)] = []


def plan_run(wanted: RunRequest, *, signed_in: bool) -> RunWork:
    if wanted.code is not None:
        check_code(wanted.code)
    if wanted.lesson is not None and wanted.snippet is not None:
        return _plan_snippet(wanted.lesson, wanted.snippet, wanted.code, signed_in=signed_in)
    if wanted.exercise is None or wanted.code is None:
        abort(400, say('Send either "lesson" and "snippet", or "exercise" and "code".'))
    if not signed_in:
        abort(401, say("Sign in to run your own code."))
    exercise = find_exercise(wanted.exercise)
    language = offered_language(exercise, wanted.language)
    visible = {check.name: check for check in exercise.spec.checks_in(language) if not check.hidden}
    if wanted.check is None:
        if wanted.faults:
            abort(400, say('Faults go ahead of the scenario of one check. Name it in "check".'))
        if not visible:
            abort(404, say("All the checks of this exercise are hidden, so they run only when you hand in your code."))
        return TrialWork(wanted.exercise, wanted.code, None, [], language)
    if (check := visible.get(wanted.check)) is None:
        abort(404, say("This exercise has no visible check {name}.", name=repr(wanted.check[:80])))
    if wanted.faults and not check.takes_faults:
        abort(422, say("This check has a server of its own, so faults cannot be added to it."))
    return TrialWork(wanted.exercise, wanted.code, check.name, wanted.faults, language)


def _plan_snippet(lesson_id: str, snippet_id: str, code: str | None, *, signed_in: bool) -> SnippetWork:
    if (lesson := current_course().lessons.get(lesson_id)) is None:
        abort(404, say("There is no lesson {id}.", id=repr(lesson_id[:80])))
    if (snippet := lesson.snippets.get(snippet_id)) is None:
        abort(404, say("This lesson has no snippet {id}.", id=repr(snippet_id[:80])))
    if code not in (None, snippet.code) and not signed_in:
        abort(401, say("Sign in to run your own code."))
    return SnippetWork(lesson.id, snippet.code if code is None else code, snippet.scenario, snippet.language)


def perform_run(work: RunWork, user_id: int | None) -> Verdict:
    check_can_run(work.language)
    dispatcher = current_dispatcher()
    dispatcher.publish_course()
    with write_lock.held():
        check_room_in_queue(Kind.RUN, user_id)
        request = msgspec.json.encode(work).decode()
        job = {"job_id": enqueue(db, Kind.RUN, user_id, language=work.language, request=request)}
        db.commit()
    dispatcher.wake_worker(work.language)
    result = dispatcher.wait(job["job_id"], RUN_WAIT_SECONDS, lambda: db.connection().scalar(_RESULT, job))
    with write_lock.held():
        db.connection().execute(_REMOVE, job)
        db.commit()
    if result is None:
        raise ServiceUnavailable(say("The graders are busy. Try this run again in a moment."), retry_after=10)
    return decode_verdict(result)
