"""The two optional files that belong to no lesson: the course's introduction and its glossary."""

from dataclasses import dataclass, field
from pathlib import Path

from markupsafe import Markup
from msgspec import Struct

from course_app.course.document import Document, slugify
from course_app.course.lesson import render_static
from course_app.course.links import Origin
from course_app.course.markdown import Tokens, joined, line_of, plain_prose, plain_text, uses_extras
from course_app.course.model import Link, Term
from course_app.course.problems import Problem


class CourseSettings(Struct, forbid_unknown_fields=True):
    language: str = ""
    extends: str = ""
    hide: list[str] = []
    order: list[str] = []


@dataclass(frozen=True)
class Introduction:
    title: str = ""
    html: Markup = field(default_factory=Markup)
    settings: CourseSettings = field(default_factory=CourseSettings)
    links: tuple[Link, ...] = ()
    uses_extras: bool = False


@dataclass(frozen=True)
class Glossary:
    terms: dict[str, Term] = field(default_factory=dict)
    links: tuple[Link, ...] = ()


def read_introduction(origin: Origin, path: Path, problems: list[Problem]) -> Introduction:
    document = Document(origin, path, problems)
    tokens = document.with_footnotes(joined(document.elements))
    html, settings = render_static(document, tokens), document.front_matter(CourseSettings)
    return Introduction(document.title, html, settings, tuple(document.links), uses_extras(tokens))


def read_glossary(origin: Origin, path: Path, problems: list[Problem]) -> Glossary:
    """Each heading after the title is a term, and the text under it the definition."""
    document = Document(origin, path, problems)
    if document.title_markup.startswith("##"):
        document.report(1, "The glossary has no title.", "Start it with `# Glossary`.")
    entries: list[tuple[Tokens, Tokens]] = []
    for element in document.elements:
        if element[0].type == "heading_open":
            entries.append((element, []))
        elif entries:
            entries[-1][1].extend(element)

    terms: dict[str, Term] = {}
    for heading, definition in entries:
        title, line = plain_text(heading), line_of(heading[0])
        slug = slugify(title)
        if slug in terms:
            document.report(line, f"The glossary already defines `{title}`.", "Merge the two definitions.")
        elif not definition:
            document.report(line, f"`{title}` has no definition.", "Write one under the heading.")
        else:
            html = render_static(document, document.with_footnotes(definition))
            terms[slug] = Term(
                slug, title, html, plain_text(definition), plain_prose(definition), uses_extras(definition)
            )
    return Glossary(terms, tuple(document.links))
