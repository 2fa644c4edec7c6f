"""The exercise page and the progress page."""

from typing import Any

from flask import Blueprint, Flask, render_template
from msgspec.structs import asdict
from sqlalchemy import select

from course_app.accounts.logins import current_user, login_required
from course_app.course.current import current_course
from course_app.course.model import CourseExercise
from course_app.grading.intake import find_exercise
from course_app.grading.languages import assigned_languages, language_in_query, what_to_install
from course_app.grading.models import Submission
from course_app.grading.progress import exercise_states, progress_by_exercise
from course_app.platform.storage.database import db
from course_app.reading.progress import course_progress
from course_app.workbench import api
from course_app.workbench.choice_of_language import usual_language
from course_app.workbench.drafts import drafted_exercises, read_draft
from course_app.workbench.imports import offer_in
from course_app.workbench.next_step import next_step
from graders.authoring.trial import MAX_FAULTS
from graders.model.source import MAX_SOURCE_BYTES, Language

blueprint = Blueprint("workbench", __name__, template_folder="templates")
blueprint.register_blueprint(api.blueprint)


def register(app: Flask) -> None:
    app.register_blueprint(blueprint)


@blueprint.get("/exercises/<exercise_id>")
def exercise(exercise_id: str) -> str:
    course, exercise = current_course(), find_exercise(exercise_id)
    user_id = current_user.id if current_user.is_authenticated else None
    states = exercise_states(user_id) if user_id else {}
    asked = language_in_query()
    language = asked if asked and asked in exercise.tasks else usual_language(course, exercise, user_id)
    return render_template(
        "workbench/exercise.html",
        exercise=exercise,
        language=language,
        task=exercise.tasks[language],
        checks=exercise.spec.checks_in(language),
        assigned_languages=assigned_languages(exercise) if user_id else [],
        what_to_install=what_to_install(language),
        lesson=course.lessons.get(exercise.lesson_in(language) or ""),
        offer=offer_in(exercise, language),
        passed=states.get(exercise.id) == "passed",
        next_step=next_step(course, exercise, language, states),
        page_data=_page_data(user_id, exercise, language),
    )


@blueprint.get("/progress")
@login_required
def progress() -> str:
    course = current_course()
    return render_template(
        "workbench/progress.html",
        progress=course_progress(course),
        records={key: row for key, row in progress_by_exercise(current_user.id).items() if key in course.exercises},
        drafted=drafted_exercises(current_user.id),
    )


def _page_data(user_id: int | None, exercise: CourseExercise, language: Language) -> dict[str, Any]:
    """What js/workbench/page.js starts from."""
    return {
        "user": user_id,
        "exercise": exercise.id,
        "language": language,
        "has_tutor": exercise.has_tutor,
        "starter": exercise.tasks[language].starter,
        "draft": asdict(read_draft(user_id, exercise, language)),
        "last_submission": _last_submission(user_id, exercise, language) if user_id else None,
        "max_bytes": MAX_SOURCE_BYTES,
        "max_faults": MAX_FAULTS,
    }


def _last_submission(user_id: int, exercise: CourseExercise, language: Language) -> dict[str, Any] | None:
    own = select(Submission.id, Submission.code).filter_by(user_id=user_id, exercise=exercise.id, language=language)
    last = db.execute(own.order_by(Submission.id.desc()).limit(1)).first()
    return last._asdict() if last else None
