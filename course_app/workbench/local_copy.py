"""Writes an exercise into a folder on the learner's own machine."""

import enum
from collections.abc import Iterator
from html import escape
from pathlib import Path
from urllib.parse import quote, urljoin

from bs4 import BeautifulSoup, Tag
from markdownify import MarkdownConverter

from course_app.grading.handout import Handout
from graders.model.source import SUFFIXES, Language

_TASKS: dict[Language, str] = {"python": "task.md", "go": "task-go.md"}  # One folder can hold both languages.


class Outcome(enum.Enum):
    WRITTEN = enum.auto()
    UP_TO_DATE = enum.auto()
    WORK_KEPT = enum.auto()
    OTHER_KEPT = enum.auto()  # Either the learner or the course has changed it, and we cannot tell which.


def answer_name(handout: Handout) -> str:
    return f"solution{SUFFIXES[handout.language]}"


def write_local_copy(handout: Handout, site: str, folder: Path) -> Iterator[tuple[Path, Outcome]]:
    """Provided modules go beside the answer, so that an editor and Python find them. No existing file is changed."""
    answer = answer_name(handout)
    files = {_TASKS[handout.language]: task_markdown(handout, site), answer: handout.starter}
    for name, text in (files | {module.path: module.source for module in handout.provided}).items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with path.open("xb") as file:
                file.write(text.encode())
        except FileExistsError:
            is_same = path.is_file() and path.read_bytes() == text.encode()
            yield path, Outcome.UP_TO_DATE if is_same else Outcome.WORK_KEPT if name == answer else Outcome.OTHER_KEPT
        else:
            if name != answer:  # The server uses its own copy, so an edit here would only mislead.
                path.chmod(path.stat().st_mode & 0o444)
            yield path, Outcome.WRITTEN


def task_markdown(handout: Handout, site: str) -> str:
    """Made from the page's HTML, because the author's file also holds hints and comments that the page keeps back."""
    page = f"{site}/exercises/{quote(handout.id)}" + ("?language=go" if handout.language == "go" else "")
    html = f"<h1>{escape(handout.title)}</h1>{handout.task_html}<p>{escape(handout.offer)}</p>"
    task = BeautifulSoup(html, "html.parser")
    for selector, attribute in (("a[href]", "href"), ("img[src]", "src")):
        for element in task.select(selector):
            element[attribute] = urljoin(page, str(element[attribute]))
    for diagram in task.select("figure.diagram img"):  # Its address is the whole image, which nobody could read.
        diagram.replace_with(task.new_tag("pre", string=str(diagram["alt"])))
    markdown = _Converter(heading_style="atx", bullets="-").convert_soup(task).strip()
    return f"{markdown}\n\nThis exercise on the site: <{page}>\n"


class _Converter(MarkdownConverter):
    def convert_math(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        """A formula stays MathML. As bare text, 2 to the power of 3 would read as 23."""
        return str(element)
