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
from course_app.course.model import CourseExercise
from course_app.course.problems import Problem
from graders.authoring.authored import read_authored
from graders.authoring.exercise import load_exercise
from graders.model.errors import AuthorError

_HINT_HEADING = re.compile(r"hints?( \d+\b.*)?:?", re.IGNORECASE)


def read_exercise(origin: Origin, folder: Path, problems: list[Problem]) -> CourseExercise | None:
    """None for an exercise that cannot be graded."""
    document = Document(origin, folder / "task.md", problems)
    title = document.require_title(folder.name)
    task, hints = _split_hints(document.elements)
    task_html = render_static(document, document.with_footnotes(joined(task)))
    hints_html = tuple(render_static(document, document.with_footnotes(hint)) for hint in hints)
    solution = read_answer(folder / "solution.py", problems) or ""
    accepted = {
        path.stem: source for path in sample_paths(folder, "accepted") if (source := read_answer(path, problems))
    }
    try:
        spec = load_exercise(folder)
    except AuthorError as error:
        problems.append(Problem.from_defect(error.defect))
        return None
    return CourseExercise(
        id=folder.name,
        title=title,
        summary=next(
            (render(without_references(part[1:-1])) for part in task if part[0].type == "paragraph_open"), Markup()
        ),
        task_html=task_html,
        task_text=plain_text(joined(task)),
        task_prose=plain_prose(joined(task)),
        hints=hints_html,
        uses_extras=uses_extras(joined(document.elements)),
        slugs=frozenset(document.slugs),
        links=tuple(document.links),
        spec=spec,
        solution=solution,
        accepted=accepted,
        is_private=document.is_private,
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
