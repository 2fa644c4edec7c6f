"""Reading one exercise: its task and hints, its checks, and the answers shown after a pass."""

import re
from pathlib import Path

from markupsafe import Markup

from course_app.course.document import Document
from course_app.course.extras.footnotes import without_references
from course_app.course.layout import sample_paths
from course_app.course.lesson import render_static
from course_app.course.links import Origin
from course_app.course.markdown import Tokens, children, joined, plain_prose, plain_text, render, uses_extras
from course_app.course.model import CourseExercise, Task
from course_app.course.problems import Problem
from graders.authoring.authored import read_authored
from graders.authoring.exercise import load_exercise
from graders.model.errors import AuthorError
from graders.model.source import LANGUAGES, SUFFIXES, Language

_HINT_HEADING = re.compile(r"hints?( \d+\b.*)?:?", re.IGNORECASE)


def read_exercise(origin: Origin, folder: Path, problems: list[Problem]) -> CourseExercise | None:
    """None for an exercise that cannot be graded."""
    # The task of a broken exercise is read too, so that all its problems are listed at once.
    languages: tuple[Language, ...] = LANGUAGES if (folder / "starter.go").exists() else ("python",)
    documents = {
        language: Document(origin, folder / "task.md", problems, language if len(languages) > 1 else None)
        for language in languages
    }
    title = documents["python"].require_title(folder.name)
    tasks = {language: _read_task(document, language) for language, document in documents.items()}
    try:
        spec = load_exercise(folder)
    except AuthorError as error:
        problems.append(Problem.from_defect(error.defect))
        return None
    return CourseExercise(
        id=folder.name,
        title=title,
        tasks=tasks,
        uses_extras=any(uses_extras(joined(document.elements)) for document in documents.values()),
        slugs=frozenset(slug for document in documents.values() for slug in document.slugs),
        links=tuple(dict.fromkeys(link for document in documents.values() for link in document.links)),
        spec=spec,
        is_private=any(document.is_private for document in documents.values()),
    )


def _read_task(document: Document, language: Language) -> Task:
    folder, problems = document.path.parent, document.problems
    task, hints = _split_hints(document.elements)
    paragraphs = (render(without_references(part[1:-1])) for part in task if part[0].type == "paragraph_open")
    accepted = sample_paths(folder, "accepted", language)
    return Task(
        html=render_static(document, document.with_footnotes(joined(task))),
        summary=next(paragraphs, Markup()),
        text=plain_text(joined(task)),
        prose=plain_prose(joined(task)),
        hints=tuple(render_static(document, document.with_footnotes(hint)) for hint in hints),
        solution=read_answer(folder / f"solution{SUFFIXES[language]}", problems) or "",
        accepted={path.stem: source for path in accepted if (source := read_answer(path, problems))},
    )


def read_answer(path: Path, problems: list[Problem]) -> str | None:
    try:
        return read_authored(path)
    except AuthorError as error:
        problems.append(Problem.from_defect(error.defect, "It should hold an answer to the exercise."))
        return None


def _split_hints(elements: list[Tokens]) -> tuple[list[Tokens], list[Tokens]]:
    """Under `Hints`, each item of a list is a hint, or else the text under each lesser heading."""
    task: list[Tokens] = []
    groups: list[list[Tokens]] = []
    level = None  # Inside the hints, the tag of the heading that began them.
    for element in elements:
        if element[0].type == "heading_open":
            if level is None or element[0].tag <= level:
                level = element[0].tag if _HINT_HEADING.fullmatch(plain_text(element)) else None
            if level:
                groups.append([])
                continue
        (groups[-1] if level else task).append(element)

    groups = [group for group in groups if group]
    if len(groups) == 1 and all(element[0].type.endswith("list_open") for element in groups[0]):
        groups = [children(item) for element in groups[0] for item in children(element)]
    for element in (element for group in groups for element in group):
        element[0].hidden = element[-1].hidden = False  # a tight list hides its paragraphs' tags
    return task, [joined(group) for group in groups]
