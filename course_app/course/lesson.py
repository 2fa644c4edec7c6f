"""Reading one lesson: prose, with snippets, quick checks, exercises and the explorer between."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from markupsafe import Markup
from msgspec import Struct

from course_app.course.document import Document
from course_app.course.layout import lesson_id
from course_app.course.markdown import (
    Tokens,
    is_fence,
    joined,
    line_of,
    original,
    plain_prose,
    plain_text,
    render,
    uses_extras,
)
from course_app.course.model import Block, Embed, Explorer, Lesson, Origin, Page, Quiz, Section, Snippet
from course_app.course.page_files import read_page_file
from course_app.course.problems import Problem
from course_app.course.quizzes import is_quiz, read_quiz
from course_app.course.scripts import IDEOGRAPHS
from course_app.course.snippets import is_snippet, read_scenarios, take_snippet
from graders.model.source import Language

EXPLORER = "backoff-explorer"

_CHARACTERS_A_MINUTE = 1200
_IDEOGRAPH = re.compile(f"[{IDEOGRAPHS}\uac00-\ud7af]")  # each takes about as long to read as three letters


class FrontMatter(Struct, forbid_unknown_fields=True):
    part: str = ""
    summary: str = ""
    language: str = ""
    code_language: Language = "python"
    private: str = ""  # See `Document.is_private`.


def read_lesson(origin: Origin, path: Path, problems: list[Problem]) -> Lesson:
    """The lesson by itself. Its number, and a part that it inherits, come from the course."""
    document = Document(read_page_file(origin, path, problems), problems)
    lesson = lesson_of(document)
    snippets = [*lesson.snippets.values(), *(quiz.snippet for quiz in lesson.quizzes.values())]
    return replace(lesson, scenarios=read_scenarios(document, snippets))


def lesson_of(document: Document) -> Lesson:
    """All that the markdown says. It runs none of the author's code."""
    title = document.require_title(lesson_id(document.path))
    settings = document.front_matter(FrontMatter)
    if footnotes := document.footnotes.list_for(joined(document.elements)):
        document.elements.append(footnotes)
    blocks = tuple(_blocks(document))
    sections = tuple(_sections(document, title))
    quizzes = {block.id: block for block in blocks if isinstance(block, Quiz)}
    snippets = {block.id: block for block in blocks if isinstance(block, Snippet)}
    return Lesson(
        id=lesson_id(document.path),
        number=0,
        file=document.file,
        title=title,
        summary=settings.summary,
        part=settings.part,
        language=document.locale,
        minutes=_minutes("".join(map(plain_text, document.elements))),
        blocks=blocks,
        uses_extras=uses_extras(joined(document.elements)),
        sections=sections,
        slugs=frozenset(document.slugs),
        links=tuple(document.links),
        exercise_ids=tuple(block.exercise_id for block in blocks if isinstance(block, Embed)),
        quizzes=quizzes,
        snippets=snippets,
        is_private=document.is_private,
        code_language=settings.code_language,
    )


def render_static(document: Document, tokens: Tokens) -> Markup:
    """Render text that may hold nothing interactive. With a quick check in it, it is withheld to hide the answers."""
    strays = [t for t in tokens if is_quiz([t]) or is_snippet(t) or is_fence(t, EXPLORER)]
    for token in strays:
        remedy = "Move it to the top level of a lesson, outside any list, quote, callout or HTML tag."
        document.report(line_of(token), "A quick check, a snippet or the explorer cannot stand here.", remedy)
    return Markup() if any(is_quiz([token]) for token in strays) else render(tokens)


def _blocks(document: Document) -> Iterator[Block]:
    rest = deque(document.elements)
    snippets = 0
    taken: set[tuple[str, str]] = set()

    def is_first(kind: str, block_id: str, line: int) -> bool:
        if repeated := (kind, block_id) in taken:
            document.report(line, f"This lesson already has the {kind} `{block_id}`.", "Rename or remove one.")
        taken.add((kind, block_id))
        return not repeated

    while rest:
        element = rest.popleft()
        first, line = element[0], line_of(element[0])
        if is_snippet(first):
            snippets += 1
            yield take_snippet(document, first, rest, str(snippets))
        elif is_quiz(element):
            if (quiz := read_quiz(document, element)) and is_first("quick check", quiz.id, line):
                yield quiz
        elif is_fence(first, EXPLORER):
            yield document.settings(first, Explorer)
        elif is_fence(first, "output"):
            remedy = "Put it directly after a `python run` or `go run` block, or mark it `text`."
            document.report(line, "This output belongs to no snippet, so it cannot be verified.", remedy)
        elif exercise_id := _embedded_exercise(element):
            document.leave_untranslated(element)
            if is_first("exercise", exercise_id, line) and Page("exercise", exercise_id) not in document.origin.hidden:
                yield Embed(exercise_id)
        else:
            yield render_static(document, element)


def _embedded_exercise(element: Tokens) -> str | None:
    """The exercise that a paragraph links to, if that link is all there is to the paragraph."""
    if element[0].type != "paragraph_open":
        return None
    kinds = [token.type for token in original(element[1]).children or ()]
    if kinds[:1] != ["link_open"] or kinds[-1] != "link_close" or kinds.count("link_close") > 1:
        return None
    link = next(
        (
            token.meta["link"]
            for token in element[1].children or ()
            if token.type == "link_open" and "link" in token.meta
        ),
        None,
    )
    return link.target if link and link.kind == "exercise" else None


def _sections(document: Document, title: str) -> Iterator[Section]:
    slug, level = document.title_slug, 1
    body: Tokens = []
    for element in document.elements:
        if element[0].type == "heading_open":
            yield Section(slug, title, level, plain_text(body), plain_prose(body))
            slug, title, level, body = str(element[0].attrs["id"]), plain_text(element), int(element[0].tag[1]), []
        elif not any(is_quiz([token]) for token in element) and not is_fence(element[0], EXPLORER):
            body += element
    yield Section(slug, title, level, plain_text(body), plain_prose(body))


def _minutes(text: str) -> int:
    return max(1, round((len(text) + 2 * len(_IDEOGRAPH.findall(text))) / _CHARACTERS_A_MINUTE))
