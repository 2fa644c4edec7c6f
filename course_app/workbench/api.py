"""The JSON routes behind the exercise page: drafts, snapshots and solutions, and the handout for `retrylab fetch`."""

from typing import Annotated, Literal

from blinker import Signal
from flask import Blueprint, abort, jsonify
from flask.typing import ResponseReturnValue
from msgspec import Meta, Struct, to_builtins
from msgspec.structs import asdict

from course_app.accounts.logins import current_user, login_required
from course_app.course.current import current_course
from course_app.grading.handout import Handout, ProvidedFile
from course_app.grading.intake import check_code, find_exercise
from course_app.grading.languages import language_in_query, offered_language
from course_app.grading.progress import exercise_states
from course_app.platform.api import read_json
from course_app.platform.words import say
from course_app.workbench.choice_of_language import usual_language
from course_app.workbench.drafts import StaleDraft, keep_snapshot, list_snapshots, read_draft, save_draft
from course_app.workbench.imports import offer_in
from graders.model.source import Language
from graders.words.templates import translatable

STALE = translatable("Version {version} is not the draft's current one. Read the draft again before saving.")

blueprint = Blueprint("api", __name__, url_prefix="/api")

# Sent with the exercise's id. A receiver may withhold the solutions by aborting the request.
showing_solutions = Signal()


class DraftUpdate(Struct):
    code: str
    version: Annotated[int, Meta(ge=0, lt=2**31 - 1)]
    language: Language | None = None


class NewSnapshot(Struct):
    code: str
    reason: Literal["reset", "restore", "conflict"]
    language: Language | None = None


@blueprint.get("/drafts/<exercise_id>")
@login_required
def draft(exercise_id: str) -> ResponseReturnValue:
    exercise = find_exercise(exercise_id)
    return asdict(read_draft(current_user.id, exercise, offered_language(exercise)))


@blueprint.put("/drafts/<exercise_id>")
@login_required
def replace_draft(exercise_id: str) -> ResponseReturnValue:
    exercise, update = find_exercise(exercise_id), read_json(DraftUpdate)
    language = offered_language(exercise, update.language)
    check_code(update.code)
    try:
        return asdict(save_draft(current_user.id, exercise.id, language, update.code, replaces=update.version))
    except StaleDraft:
        abort(409, say(STALE, version=update.version))


@blueprint.get("/drafts/<exercise_id>/snapshots")
@login_required
def snapshots(exercise_id: str) -> ResponseReturnValue:
    exercise = find_exercise(exercise_id)
    kept = list_snapshots(current_user.id, exercise.id, offered_language(exercise))
    return {"snapshots": [{"code": s.code, "reason": s.reason, "created_at": s.created_at.isoformat()} for s in kept]}


@blueprint.post("/drafts/<exercise_id>/snapshots")
@login_required
def add_snapshot(exercise_id: str) -> ResponseReturnValue:
    exercise, new = find_exercise(exercise_id), read_json(NewSnapshot)
    check_code(new.code)
    keep_snapshot(current_user.id, exercise.id, offered_language(exercise, new.language), new.code, new.reason)
    return "", 204


@blueprint.get("/exercises/<exercise_id>")
@login_required
def handout(exercise_id: str) -> ResponseReturnValue:
    exercise = find_exercise(exercise_id)
    language = offered_language(
        exercise, language_in_query() or usual_language(current_course(), exercise, current_user.id)
    )
    shown = Handout(
        id=exercise.id,
        title=exercise.title,
        task_html=str(exercise.tasks[language].html),
        offer=offer_in(exercise, language),
        starter=exercise.tasks[language].starter,
        language=language,
        provided=[ProvidedFile(module.path, module.source) for module in exercise.provided_in(language)],
    )
    return jsonify(to_builtins(shown))


@blueprint.get("/exercises/<exercise_id>/solutions")
@login_required
def solutions(exercise_id: str) -> ResponseReturnValue:
    exercise = find_exercise(exercise_id)
    if exercise_states(current_user.id).get(exercise.id) != "passed":
        abort(403, say("The solutions open once you have passed this exercise."))
    showing_solutions.send(exercise.id)
    task = exercise.tasks[offered_language(exercise)]
    answers = [(say("Model solution"), task.solution), *task.accepted]
    return {"solutions": [{"title": title, "code": code} for title, code in answers]}
