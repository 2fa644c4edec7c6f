"""One page in another locale. It is made from the text that was loaded, so later edits cannot set the two apart."""

from collections.abc import Iterable
from dataclasses import replace

from course_app.course.document import Document
from course_app.course.lesson import lesson_of
from course_app.course.model import Course, CourseExercise, Lesson, Link, Task
from course_app.course.references import published_path
from course_app.course.task import documents_of, task_of
from course_app.course.translation.comments import translate_comments
from course_app.course.translation.images import translate_svg
from course_app.course.translation.prose import translate_line
from course_app.course.translation.translator import Translator
from graders.model.source import Language


def translate_lesson(lesson: Lesson, translator: Translator) -> Lesson:
    """Its part is the one that it names itself, if any."""
    translated = lesson_of(Document(lesson.file, [], translator=translator))
    return replace(
        translated,
        number=lesson.number,
        links=lesson.links,
        scenarios=lesson.scenarios,
        part=translate_part(translated.part, translator),
        summary=translate_line(lesson.summary, "summary of the lesson", translator),
    )


def translate_part(part: str, translator: Translator) -> str:
    return translate_line(part, "part of the course", translator)


def translate_exercise(exercise: CourseExercise, translator: Translator) -> CourseExercise:
    documents = documents_of(exercise.file, tuple(exercise.tasks), [], translator)
    tasks = {
        language: _with_code(task_of(documents[language]), task, language, translator)
        for language, task in exercise.tasks.items()
    }
    return replace(exercise, title=documents["python"].title or exercise.title, tasks=tasks, language=translator.locale)


def translate_images(course: Course, links: Iterable[Link], translator: Translator) -> dict[str, bytes]:
    names = dict.fromkeys(link.target for link in links if link.kind == "file" and link.target.lower().endswith(".svg"))
    paths = {name: path for name in names if (path := published_path(course.folders, name))}
    return {name: image for name, path in paths.items() if (image := translate_svg(path, translator))}


def _with_code(translated: Task, original: Task, language: Language, translator: Translator) -> Task:
    return replace(
        translated,
        starter=translate_comments(original.starter, language, translator),
        solution=translate_comments(original.solution, language, translator),
        accepted=tuple(
            (
                translate_line(title, "title of an accepted answer", translator),
                translate_comments(code, language, translator),
            )
            for title, code in original.accepted
        ),
    )
