"""SVG images that a browser would refuse to show. An author often writes one by hand."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from course_app.authoring.selection import Selection
from course_app.course.model import Course, CourseExercise, Lesson
from course_app.course.problems import Problem
from course_app.course.references import published_path

_NAMESPACE = "http://www.w3.org/2000/svg"


def image_problems(course: Course, selection: Selection) -> Iterator[Problem]:
    pages: list[Lesson | CourseExercise] = [*course.lessons.values(), *course.exercises.values()]
    links = [*course.shared_links, *(link for page in pages for link in page.links)]
    for name in {link.target for link in links if link.kind == "file" and selection.holds(link.path)}:
        if name.lower().endswith(".svg") and (path := published_path(course.folders, name)):
            yield from _problems_in(path)


def _problems_in(path: Path) -> Iterator[Problem]:
    try:
        root = ElementTree.parse(path).getroot()
    except ElementTree.ParseError as error:
        remedy = "Close every tag, and write `&amp;` for `&` and `&lt;` for `<` in text."
        yield Problem(path, error.position[0], f"This image is not well-formed XML: {error}.", remedy)
    except (OSError, LookupError, ValueError) as error:
        yield Problem(path, 1, f"This image cannot be read: {error}.", "Save it again with the encoding UTF-8.")
    else:
        if root.tag != f"{{{_NAMESPACE}}}svg":
            remedy = f'Begin it with `<svg xmlns="{_NAMESPACE}"`.'
            yield Problem(path, 1, "A browser does not take this file for an SVG image.", remedy)
