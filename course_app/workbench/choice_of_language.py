"""The language in which an exercise opens when its address names none."""

from sqlalchemy import select, union_all

from course_app.course.model import Course, CourseExercise
from course_app.grading.languages import assigned_languages
from course_app.grading.models import Submission
from course_app.platform.storage.database import db
from course_app.workbench.models import Draft
from graders.model.source import Language


def usual_language(course: Course, exercise: CourseExercise, user_id: int | None) -> Language:
    """The one that an assignment names, or else the one that the learner last used here, or else its lesson's."""
    if user_id and len(exercise.tasks) > 1:
        for language in assigned_languages(exercise) or _last_used(user_id, exercise):
            return language
    return exercise.opens_in(course.lessons[exercise.lesson_id]) if exercise.lesson_id else "python"


def _last_used(user_id: int, exercise: CourseExercise) -> list[Language]:
    own = {"user_id": user_id, "exercise": exercise.id}
    work = union_all(
        select(Draft.language, Draft.saved_at.label("at")).filter_by(**own),
        select(Submission.language, Submission.created_at).filter_by(**own),
    )
    return list(db.scalars(work.order_by(work.selected_columns.at.desc()).limit(1)))
