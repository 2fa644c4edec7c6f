"""The JSON API for submissions, runs and progress."""

import re

import msgspec
from flask import Blueprint, Flask, Response, abort, request, url_for
from msgspec import Struct

from course_app.accounts.logins import current_user, login_required
from course_app.grading.intake import check_code, find_exercise, read_key, submit
from course_app.grading.languages import language_in_query, offered_language
from course_app.grading.progress import exercise_states
from course_app.grading.queue.dispatcher import Dispatcher
from course_app.grading.queue.work import SnippetWork
from course_app.grading.replies import describe_snippet, describe_submission, describe_verdict, list_submissions
from course_app.grading.runs import RunRequest, perform_run, plan_run
from course_app.platform.api import read_json
from course_app.platform.limits import limiter
from course_app.platform.words import say
from graders.model.source import Language

RUN_RATE = "120 per minute"

blueprint = Blueprint("submissions", __name__, url_prefix="/api")


def register(app: Flask) -> None:
    app.extensions["dispatcher"] = Dispatcher()  # `retrylab serve` replaces it with one that has workers.
    app.register_blueprint(blueprint)


class NewSubmission(Struct):
    exercise: str
    code: str
    language: Language | None = None
    until_first_failure: bool = False


@blueprint.post("/submissions")
@login_required
def create() -> Response:
    new = read_json(NewSubmission)
    language = offered_language(find_exercise(new.exercise), new.language)
    check_code(new.code)
    key = read_key(request.headers.get("Idempotency-Key"))
    submission_id = submit(
        current_user.id, new.exercise, language, new.code, key, until_first_failure=new.until_first_failure
    )
    response = _show(submission_id)
    if response.retry_after:
        response.status_code = 202
        response.location = url_for("submissions.show", submission_id=submission_id)
    return response


@blueprint.get("/submissions/<int(max=2147483647):submission_id>")
@login_required
def show(submission_id: int) -> Response:
    return _show(submission_id)


@blueprint.get("/submissions")
@login_required
def index() -> Response:
    exercise, before = request.args.get("exercise"), request.args.get("before")
    if exercise is not None:
        find_exercise(exercise)
    if before is not None and not re.fullmatch("[0-9]{1,9}", before):
        abort(400, say('"before" must be the id of a submission.'))
    return _json(list_submissions(current_user.id, exercise, language_in_query(), int(before) if before else None))


@blueprint.post("/runs")
@limiter.limit(RUN_RATE)
def run() -> Response:
    signed_in = current_user.is_authenticated
    planned = plan_run(read_json(RunRequest), signed_in=signed_in)
    verdict = perform_run(planned, current_user.id if signed_in else None)
    if isinstance(planned, SnippetWork):
        return _json(describe_snippet(verdict, planned.lesson))
    return _json(describe_verdict(verdict, planned.exercise))


@blueprint.get("/progress")
@login_required
def progress() -> Response:
    return _json({"exercises": exercise_states(current_user.id)})


def _show(submission_id: int) -> Response:
    shown = describe_submission(current_user.id, submission_id)
    response = _json(shown)
    response.retry_after = shown.get("retry_after")
    return response


def _json(body: object) -> Response:
    """Several times quicker than `jsonify` on a long history, and it writes times in ISO 8601."""
    return Response(msgspec.json.encode(body), mimetype="application/json")
