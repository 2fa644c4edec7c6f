"""The programming language of a request, and whether the site can grade it now."""

from blinker import Signal
from flask import abort, request
from werkzeug.exceptions import ServiceUnavailable

from course_app.course.model import CourseExercise
from course_app.grading.queue.presence import Support, support_for
from course_app.platform.storage.database import db
from course_app.platform.words import say
from graders.model.defects import GoMissing, LanguageNotOffered
from graders.model.source import LANGUAGES, Language
from graders.report.defects import explain
from graders.words.writing import paragraph

# Sent with an exercise's id. A receiver returns the languages that the reader's assignments name for it.
asking_assigned_languages = Signal()


def language_in_query() -> Language | None:
    if (name := request.args.get("language")) is None:
        return None
    return next((each for each in LANGUAGES if each == name), None) or abort(
        400, say('The language is "python" or "go".')
    )


def offered_language(exercise: CourseExercise, in_body: Language | None = None) -> Language:
    """The one that the request names, in its body or its query. The default is Python."""
    language = in_body or language_in_query() or "python"
    return language if language in exercise.tasks else abort(422, explain(LanguageNotOffered(exercise.id)))


def assigned_languages(exercise: CourseExercise) -> list[Language]:
    """Work in any other language earns the reader no points in at least one of their classes."""
    if len(exercise.tasks) == 1:
        return []
    named = {language for _, languages in asking_assigned_languages.send(exercise.id) for language in languages}
    return [language for language in exercise.tasks if language in named]


def what_to_install(language: Language) -> str | None:
    """None if some worker has this language."""
    if support_for(db, language) != Support.MISSING:
        return None
    fact = say("This site cannot run Go until its operator installs Go and restarts the site.")
    return paragraph([fact, explain(GoMissing())])


def check_can_run(language: Language) -> None:
    """A run would otherwise wait in vain, and use up the room that its sender has for runs in Python."""
    if support_for(db, language) == Support.PREPARING:
        message = say("This site is preparing Go, which it does once and takes a minute.")
        raise ServiceUnavailable(message, retry_after=10)
    if remedy := what_to_install(language):
        abort(422, remedy)
