"""What an answer may import, in words."""

from course_app.course.model import CourseExercise
from course_app.platform.words import say
from graders.model.source import Language
from graders.report.exceptions import offer
from graders.wire.modules import importable_names


def offer_in(exercise: CourseExercise, language: Language) -> str:
    if language == "go":
        return say("You can import Go's standard library, except unsafe, embed, os/exec, testing and cgo.")
    return offer(importable_names(exercise.spec.offer, exercise.spec.provided))
