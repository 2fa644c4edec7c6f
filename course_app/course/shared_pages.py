"""The two optional files that belong to no lesson: the course's introduction and its glossary."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from markupsafe import Markup
from msgspec import Struct

from course_app.course.document import Document, slugify
from course_app.course.lesson import render_static
from course_app.course.markdown import Tokens, joined, line_of, original_text, plain_prose, plain_text, uses_extras
from course_app.course.model import Link, Origin, PageFile, Term
from course_app.course.page_files import read_page_file
from course_app.course.problems import Problem
from course_app.course.scripts import dictionary_order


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
    language: str = ""
    file: PageFile | None = None


@dataclass(frozen=True)
class Glossary:
    terms: dict[str, Term]
    links: tuple[Link, ...]
    file: PageFile


def read_introduction(origin: Origin, path: Path, problems: list[Problem]) -> Introduction:
    return introduction_of(Document(read_page_file(origin, path, problems), problems))


def read_glossary(origin: Origin, path: Path, problems: list[Problem]) -> Glossary:
    return glossary_of(Document(read_page_file(origin, path, problems), problems))


def introduction_of(document: Document) -> Introduction:
    tokens = document.with_footnotes(joined(document.elements))
    html, settings = render_static(document, tokens), document.front_matter(CourseSettings)
    return Introduction(
        document.title, html, settings, tuple(document.links), uses_extras(tokens), document.locale, document.file
    )


def glossary_of(document: Document) -> Glossary:
    """Each heading after the title is a term, and the text under it the definition."""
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
        slug = slugify(original_text(heading))
        if slug in terms:
            document.report(line, f"The glossary already defines `{title}`.", "Merge the two definitions.")
        elif not definition:
            document.report(line, f"`{title}` has no definition.", "Write one under the heading.")
        else:
            html = render_static(document, document.with_footnotes(definition))
            terms[slug] = Term(
                slug,
                title,
                html,
                plain_text(definition),
                plain_prose(definition),
                uses_extras(definition),
                document.locale,
            )
    return Glossary(terms, tuple(document.links), document.file)


def merged_terms(glossaries: Sequence[Glossary], locale: str) -> dict[str, Term]:
    """In the order of a dictionary. The course's own glossary comes first, and its terms replace those of a base."""
    terms = {slug: term for glossary in reversed(glossaries) for slug, term in glossary.terms.items()}
    return dict(sorted(terms.items(), key=lambda item: dictionary_order(item[1].title, locale)))
