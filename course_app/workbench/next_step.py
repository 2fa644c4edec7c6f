"""Where to go after passing an exercise."""

from collections.abc import Mapping

from course_app.course.model import Course, CourseExercise, Lesson
from graders.model.source import Language


def next_step(
    course: Course, exercise: CourseExercise, language: Language, states: Mapping[str, str]
) -> CourseExercise | Lesson | None:
    """What is left of its lesson, then the next lesson, then whatever was skipped. None once all else is passed.

    Only what is offered in the learner's language is a step.
    """
    others = (other for other in course.exercises.values() if other != exercise and language in other.tasks)
    unpassed = [other for other in others if states.get(other.id) != "passed"]
    lesson_id = exercise.lesson_in(language)
    steps: list[CourseExercise | Lesson] = [other for other in unpassed if other.lesson_in(language) == lesson_id]
    if lesson_id:
        here = course.lessons[lesson_id]
        later = list(course.lessons.values())[here.number :]
        steps += [lesson for lesson in later if lesson.code_language == here.code_language]
    return next(iter(steps + unpassed), None)
