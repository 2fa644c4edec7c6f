"""What an answer may import, in words."""

from course_app.course.model import CourseExercise
from graders.model.source import Language
from graders.report.exceptions import offer
from graders.wire.modules import importable_names


def offer_in(exercise: CourseExercise, language: Language) -> str:
    if language == "go":
        return "You can import Go's standard library, except unsafe, embed, os/exec, testing and cgo."
    return offer(importable_names(exercise.spec.offer, exercise.spec.provided))
