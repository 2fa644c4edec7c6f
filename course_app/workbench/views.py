"""The exercise page and the progress page."""

from typing import Any

from flask import Blueprint, Flask, render_template
from msgspec.structs import asdict
from sqlalchemy import select

from course_app.accounts.logins import current_user, login_required
from course_app.course.current import current_course
from course_app.course.model import CourseExercise
from course_app.grading.intake import find_exercise
from course_app.grading.models import Submission
from course_app.grading.progress import exercise_states, progress_by_exercise
from course_app.platform.storage.database import db
from course_app.reading.progress import course_progress
from course_app.workbench import api
from course_app.workbench.drafts import drafted_exercises, read_draft
from course_app.workbench.next_step import next_step
from graders.authoring.trial import MAX_FAULTS
from graders.model.source import MAX_SOURCE_BYTES
from graders.report.exceptions import offer

blueprint = Blueprint("workbench", __name__, template_folder="templates")
blueprint.register_blueprint(api.blueprint)


def register(app: Flask) -> None:
    app.register_blueprint(blueprint)


@blueprint.get("/exercises/<exercise_id>")
def exercise(exercise_id: str) -> str:
    course, exercise = current_course(), find_exercise(exercise_id)
    user_id = current_user.id if current_user.is_authenticated else None
    states = exercise_states(user_id) if user_id else {}
    return render_template(
        "workbench/exercise.html",
        exercise=exercise,
        task=exercise.tasks["python"],
        lesson=course.lessons.get(exercise.lesson_id or ""),
        offer=offer(exercise.spec.offer.names),
        passed=states.get(exercise.id) == "passed",
        next_step=next_step(course, exercise, states),
        page_data=_page_data(user_id, exercise),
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


def _page_data(user_id: int | None, exercise: CourseExercise) -> dict[str, Any]:
    """What js/workbench/page.js starts from."""
    return {
        "user": user_id,
        "exercise": exercise.id,
        "has_tutor": exercise.has_tutor,
        "starter": exercise.spec.starter,
        "draft": asdict(read_draft(user_id, exercise)),
        "last_submission": _last_submission(user_id, exercise) if user_id else None,
        "max_bytes": MAX_SOURCE_BYTES,
        "max_faults": MAX_FAULTS,
    }


def _last_submission(user_id: int, exercise: CourseExercise) -> dict[str, Any] | None:
    own = select(Submission.id, Submission.code).filter_by(user_id=user_id, exercise=exercise.id)
    last = db.execute(own.order_by(Submission.id.desc()).limit(1)).first()
    return last._asdict() if last else None
