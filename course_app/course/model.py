"""The course as the rest of the app sees it. Attributes that hold HTML are already escaped."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from markupsafe import Markup
from msgspec import Meta, Struct

from course_app.course.problems import Problem
from course_app.course.translation.paths import po_paths
from graders.authoring.exercise import Exercise
from graders.model.source import Language
from graders.wire.modules import Module
from graders.words.catalogues import Catalogues
from graders.words.locales import ENGLISH

PageKind = Literal["lesson", "exercise", "glossary", "file"]


class Page(NamedTuple):
    kind: PageKind
    id: str


@dataclass(frozen=True)
class Origin:
    """The course that a file belongs to, as far as the file depends on that."""

    folder: Path
    bases: tuple[Path, ...] = ()
    hidden: frozenset[Page] = frozenset()  # Links to these are shown as text.
    language: str = ENGLISH  # unless the file names its own


class PageFile(NamedTuple):
    """A markdown file as it was read, from which its translations are made."""

    origin: Origin
    path: Path
    text: str


@dataclass(frozen=True)
class Link:
    """A reference to something else in the course, kept so that it can be verified once all is read."""

    path: Path
    line: int
    kind: PageKind
    target: str  # an id, or a file's path from the course's folder
    slug: str = ""

    @property
    def page(self) -> Page:
        return Page(self.kind, self.target)


@dataclass(frozen=True)
class Section:
    slug: str
    title: str
    level: int
    text: str  # plain, and without quick checks, so that it gives no answer away
    prose: str  # the same without code blocks and tables


@dataclass(frozen=True)
class Snippet:
    template = "snippet"

    id: str
    line: int
    code: str
    scenarios: Path | None
    scenario: str | None
    ending: Literal["returns", "raises", "hangs"]
    output: str | None  # as the lesson shows it
    language: Language = "python"


@dataclass(frozen=True)
class Choice:
    html: Markup
    text: str  # as the author wrote it, in every locale, since it may be compared with an output
    right: bool
    explanation: Markup


@dataclass(frozen=True)
class Quiz:
    template = "quiz"

    id: str
    line: int
    kind: Literal["one", "several", "typed"]
    question: Markup
    choices: tuple[Choice, ...]  # For a typed answer, these are the wrong ones that the author foresaw.
    explanation: Markup
    snippet: Snippet | None  # the code whose output is to be predicted; its output is the answer


@dataclass(frozen=True)
class Embed:
    template = "exercise"

    exercise_id: str


class Explorer(Struct, frozen=True, forbid_unknown_fields=True):
    """The backoff explorer's opening settings."""

    template = "explorer"

    base: Annotated[float, Meta(ge=0.1, le=10)] = 1
    cap: Annotated[float, Meta(ge=1, le=120)] = 30
    attempts: Annotated[int, Meta(ge=2, le=10)] = 5
    jitter: Literal["none", "full", "equal", "decorrelated"] = "none"
    clients: Annotated[int, Meta(ge=1, le=1000)] = 100


# A page shows prose as it is, and any other block through the template that it names.
Block = Markup | Snippet | Quiz | Embed | Explorer


@dataclass(frozen=True, eq=False)
class Lesson:
    id: str
    number: int  # its place in the course, from 1
    file: PageFile
    title: str
    summary: str
    part: str
    language: str
    minutes: int
    blocks: tuple[Block, ...]
    uses_extras: bool
    sections: tuple[Section, ...]  # the first holds the text under the title
    slugs: frozenset[str]
    links: tuple[Link, ...]
    exercise_ids: tuple[str, ...]
    quizzes: dict[str, Quiz]
    snippets: dict[str, Snippet]
    scenarios: frozenset[str] = frozenset()
    is_private: bool = False  # shown only to the classes that assign it
    code_language: Language = "python"  # Its exercises open in this.

    @property
    def path(self) -> Path:
        return self.file.path

    @cached_property
    def catalogues(self) -> Catalogues:
        """For the effects of its scenarios, which a snippet's timeline shows."""
        return Catalogues(po_paths([self.path])[self.path])

    @property
    def terms(self) -> list[str]:
        """The glossary terms that it links to, each once."""
        return list(dict.fromkeys(link.slug for link in self.links if link.kind == "glossary"))


@dataclass(frozen=True)
class Task:
    """What a learner reads of an exercise in one programming language."""

    summary: Markup  # the first paragraph, inline
    html: Markup
    text: str
    prose: str
    hints: tuple[Markup, ...]
    starter: str = ""
    solution: str = ""
    accepted: tuple[tuple[str, str], ...] = ()  # the title and the code of each


@dataclass(frozen=True, eq=False)
class CourseExercise:
    id: str
    file: PageFile
    title: str
    tasks: dict[Language, Task]
    uses_extras: bool
    slugs: frozenset[str]
    links: tuple[Link, ...]
    spec: Exercise
    lesson_id: str | None = None  # the first that embeds it
    lesson_ids: dict[Language, str] = field(default_factory=dict)  # the first in each programming language
    language: str = ""
    is_private: bool = False
    has_tutor: bool = True

    def lesson_in(self, language: Language) -> str | None:
        return self.lesson_ids.get(language, self.lesson_id)

    def named(self, language: Language | None) -> Language | None:
        """For its address, which names a language only where there is a choice."""
        return language if language in self.tasks and len(self.tasks) > 1 else None

    def provided_in(self, language: Language) -> tuple[Module, ...]:
        return self.spec.provided if language == "python" else ()

    def opens_in(self, lesson: Lesson) -> Language:
        return lesson.code_language if lesson.code_language in self.tasks else "python"


@dataclass(frozen=True)
class Term:
    slug: str
    title: str
    html: Markup
    text: str
    prose: str
    uses_extras: bool
    language: str = ""


@dataclass(frozen=True, eq=False)
class Course:
    folders: tuple[Path, ...]  # its own, and then those of the courses that it extends
    title: str
    introduction: Markup
    introduction_uses_extras: bool
    language: str  # of the introduction
    lessons: dict[str, Lesson]
    exercises: dict[str, CourseExercise]
    exercise_folders: dict[str, Path]  # of broken exercises too
    hidden: frozenset[Page]
    glossary: dict[str, Term]
    files: frozenset[str]  # the images and attachments that the course links to; nothing else is served
    problems: tuple[Problem, ...]
    revision: str = ""  # under `serve --reload`: changes whenever any file is saved, images too
    shared_links: tuple[Link, ...] = ()  # those of the introduction and the glossary
    introduction_files: tuple[PageFile, ...] = ()  # These two are in the order of `folders`.
    glossary_files: tuple[PageFile, ...] = ()
    named_parts: dict[Path, str] = field(default_factory=dict)  # by the file of the lesson that names it
    locales: tuple[str, ...] = ()  # the tags in which it can be read, the original first
    po_paths: dict[Path, dict[str, Path]] = field(default_factory=dict)  # for each page's file, by locale
    # Only a translated copy of the course has these.
    is_model_translated: bool = False
    translated_images: dict[str, bytes] = field(default_factory=dict)
    untranslated: dict[str, str] = field(default_factory=dict)  # titles and summaries, each with its language

    @cached_property
    def translations(self) -> frozenset[str]:
        """The locales into which any of its pages is translated."""
        return frozenset(locale for paths in self.po_paths.values() for locale in paths)

    def language_of(self, text: str, page: Lesson | CourseExercise | Term | None = None) -> str:
        """For a title, heading, part or summary, which may lack a translation that the rest of its page has."""
        return self.untranslated.get(text) or (page or self).language

    @cached_property
    def has_private_pages(self) -> bool:
        return any(page.is_private for pages in (self.lessons, self.exercises) for page in pages.values())

    @property
    def folder(self) -> Path:
        return self.folders[0]

    @property
    def parts(self) -> list[tuple[str, list[Lesson]]]:
        return [(part, list(lessons)) for part, lessons in groupby(self.lessons.values(), lambda each: each.part)]
