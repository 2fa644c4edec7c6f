"""Verifying what one file says of another, once the whole course is read."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from pathlib import Path

from course_app.course.model import Course, Link
from course_app.course.problems import Problem


def published_path(folders: Iterable[Path], name: str) -> Path | None:
    """An image or attachment, from the first of these courses that has it."""
    return next((folder / name for folder in folders if _is_published(folder, name)), None)


def _is_published(folder: Path, name: str) -> bool:
    """A symbolic link could lead out of the course, or to a solution under another name."""
    top, _, rest = name.partition("/")
    try:
        return (folder / name).is_file() and (folder / name).resolve() == (folder / top).resolve() / rest
    except OSError:  # a name too long for the file system
        return False


def see_links(course: Course) -> Iterator[Link]:
    """The lesson sections that checks send a learner to."""
    for exercise in course.exercises.values():
        for check in (check for language in exercise.tasks for check in exercise.spec.checks_in(language)):
            if check.see:
                lesson, _, slug = check.see.partition("#")
                yield Link(exercise.spec.path_of(check), check.line, "lesson", lesson, slug)


def broken_links(course: Course, links: Iterable[Link]) -> Iterator[Problem]:
    for link in links:
        if words := _problem_with(course, link):
            yield Problem(link.path, link.line, *words)


def suggestion(word: str, known: Iterable[str], otherwise: str) -> str:
    close = get_close_matches(word, list(known), n=1)
    return f"Did you mean `{close[0]}`?" if close else otherwise


def _problem_with(course: Course, link: Link) -> tuple[str, str] | None:
    target, slug = link.target, link.slug
    if link.kind == "file":
        if target in course.files:
            return None
        return f"There is no file {target}.", "Correct the path, minding case, or add the file (not a symbolic link)."
    if link.kind == "glossary":
        if not slug or slug in course.glossary:
            return None
        return f"The glossary has no term `{slug}`.", suggestion(slug, course.glossary, "Add it to glossary.md.")

    pages = course.lessons if link.kind == "lesson" else course.exercises
    if _may_lead_elsewhere(course, link):
        return None
    if link.page in course.hidden:
        remedy = (
            "Remove this link, or change `hide` in README.md. An exercise is hidden with the lessons that embed it."
        )
        return f"The {link.kind} `{target}` is hidden.", remedy
    if target not in pages:
        if link.kind == "exercise" and target in course.exercise_folders:
            return None  # it is there but broken, which is a problem of its own
        create = f"Correct the name, or create it with `retrylab new {link.kind} {target}`."
        return f"There is no {link.kind} `{target}`.", suggestion(target, pages, create)
    if slug and slug not in (slugs := pages[target].slugs):
        listing = f"Its headings are: {', '.join(sorted(slugs))}."
        return f"The {link.kind} `{target}` has no heading `{slug}`.", suggestion(slug, slugs, listing)
    return None


def _may_lead_elsewhere(course: Course, link: Link) -> bool:
    """Whether a base links to a page that has since been hidden or replaced. Its user could not correct that link."""
    if _depth(course, link.path) == 0:
        return False
    lesson = course.lessons.get(link.target) if link.kind == "lesson" else None
    path = lesson.path if lesson else course.exercise_folders.get(link.target)
    return link.page in course.hidden or (path is not None and _depth(course, path) < _depth(course, link.path))


def _depth(course: Course, path: Path) -> int:
    """0 for a file of the course itself, 1 for one of its base, and so on."""
    return next((course.folders.index(folder) for folder in path.parents if folder in course.folders), 0)
