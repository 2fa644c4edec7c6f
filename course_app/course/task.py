"""Reading one exercise: its task and hints, its checks, and the answers shown after a pass."""

import re
from dataclasses import replace
from pathlib import Path

from markupsafe import Markup

from course_app.course.document import Document
from course_app.course.extras.footnotes import without_references
from course_app.course.layout import sample_paths
from course_app.course.lesson import render_static
from course_app.course.markdown import (
    Tokens,
    children,
    joined,
    original_text,
    plain_prose,
    plain_text,
    render,
    uses_extras,
)
from course_app.course.model import CourseExercise, Origin, PageFile, Task
from course_app.course.page_files import read_page_file
from course_app.course.problems import Problem
from course_app.course.translation.translator import Translator
from graders.authoring.authored import read_authored
from graders.authoring.exercise import load_exercise
from graders.model.errors import AuthorError
from graders.model.source import LANGUAGES, SUFFIXES, Language

_HINT_HEADING = re.compile(r"hints?( \d+\b.*)?:?", re.IGNORECASE)


def read_exercise(origin: Origin, folder: Path, problems: list[Problem]) -> CourseExercise | None:
    """None for an exercise that cannot be graded."""
    # The task of a broken exercise is read too, so that all its problems are listed at once.
    languages: tuple[Language, ...] = LANGUAGES if (folder / "starter.go").exists() else ("python",)
    file = read_page_file(origin, folder / "task.md", problems)
    documents = documents_of(file, languages, problems)
    title = documents["python"].require_title(folder.name)
    tasks = {language: _with_answers(task_of(each), folder, language, problems) for language, each in documents.items()}
    try:
        spec = load_exercise(folder)
    except AuthorError as error:
        problems.append(Problem.from_defect(error.defect))
        return None
    return CourseExercise(
        id=folder.name,
        file=file,
        title=title,
        tasks={language: replace(task, starter=spec.starter_in(language)) for language, task in tasks.items()},
        uses_extras=any(uses_extras(joined(document.elements)) for document in documents.values()),
        slugs=frozenset(slug for document in documents.values() for slug in document.slugs),
        links=tuple(dict.fromkeys(link for document in documents.values() for link in document.links)),
        spec=spec,
        language=origin.language,
        is_private=any(document.is_private for document in documents.values()),
    )


def documents_of(
    file: PageFile, languages: tuple[Language, ...], problems: list[Problem], translator: Translator | None = None
) -> dict[Language, Document]:
    return {each: Document(file, problems, each if len(languages) > 1 else None, translator) for each in languages}


def task_of(document: Document) -> Task:
    """Without its code."""
    task, hints = _split_hints(document)
    paragraphs = (render(without_references(part[1:-1])) for part in task if part[0].type == "paragraph_open")
    return Task(
        html=render_static(document, document.with_footnotes(joined(task))),
        summary=next(paragraphs, Markup()),
        text=plain_text(joined(task)),
        prose=plain_prose(joined(task)),
        hints=tuple(render_static(document, document.with_footnotes(hint)) for hint in hints),
    )


def _with_answers(task: Task, folder: Path, language: Language, problems: list[Problem]) -> Task:
    accepted = {path.stem: read_answer(path, problems) for path in sample_paths(folder, "accepted", language)}
    return replace(
        task,
        solution=read_answer(folder / f"solution{SUFFIXES[language]}", problems) or "",
        accepted=tuple((name.replace("_", " ").capitalize(), code) for name, code in accepted.items() if code),
    )


def read_answer(path: Path, problems: list[Problem]) -> str | None:
    try:
        return read_authored(path)
    except AuthorError as error:
        problems.append(Problem.from_defect(error.defect, "It should hold an answer to the exercise."))
        return None


def _split_hints(document: Document) -> tuple[list[Tokens], list[Tokens]]:
    """Under `Hints`, each item of a list is a hint, or else the text under each lesser heading."""
    task: list[Tokens] = []
    groups: list[list[Tokens]] = []
    level = None  # Inside the hints, the tag of the heading that began them.
    for element in document.elements:
        if element[0].type == "heading_open":
            if level is None or element[0].tag <= level:
                level = element[0].tag if _HINT_HEADING.fullmatch(original_text(element)) else None
            if level:
                document.leave_untranslated(element)
                groups.append([])
                continue
        (groups[-1] if level else task).append(element)

    groups = [group for group in groups if group]
    if len(groups) == 1 and all(element[0].type.endswith("list_open") for element in groups[0]):
        groups = [children(item) for element in groups[0] for item in children(element)]
    for element in (element for group in groups for element in group):
        element[0].hidden = element[-1].hidden = False  # a tight list hides its paragraphs' tags
    return task, [joined(group) for group in groups]
