"""The tutor's two routes."""

from flask import Blueprint, Flask, Response, abort, jsonify
from msgspec import to_builtins

from course_app.accounts.logins import login_required
from course_app.course.current import current_course
from course_app.course.model import CourseExercise
from course_app.grading.intake import find_exercise
from course_app.grading.languages import offered_language
from course_app.platform.api import read_json
from course_app.platform.limits import limiter
from course_app.platform.settings import current_settings
from course_app.platform.storage.database import db
from course_app.platform.words import say
from course_app.tutor.prompt import Question, messages
from course_app.tutor.readings import section_previews

QUESTION_RATE = "6 per minute; 60 per hour"

blueprint = Blueprint("tutor", __name__, url_prefix="/api/tutor")


def register(app: Flask) -> None:
    app.register_blueprint(blueprint)


@blueprint.get("/<exercise_id>")
def guide(exercise_id: str) -> Response:
    exercise = _tutored(exercise_id)
    return jsonify(
        readings=to_builtins(section_previews(current_course(), exercise, offered_language(exercise))),
        takes_questions=bool(current_settings().tutor_url),
    )


@blueprint.post("/<exercise_id>/questions")
@login_required
@limiter.limit(QUESTION_RATE)
def ask(exercise_id: str) -> Response:
    settings = current_settings()
    if not settings.tutor_url:
        abort(404, say("This site's tutor takes no questions: its operator has not named a model."))
    from course_app.tutor.answers import stream_to_learner  # It imports httpx, which is slow to load.

    exercise = _tutored(exercise_id)
    conversation = messages(current_course(), exercise, offered_language(exercise), read_json(Question))
    db.close()  # The answer may take minutes.
    return stream_to_learner(settings, conversation)


def _tutored(exercise_id: str) -> CourseExercise:
    exercise = find_exercise(exercise_id)
    return (
        exercise
        if exercise.has_tutor
        else abort(403, say("Your assignment has turned the tutor off for this exercise."))
    )
