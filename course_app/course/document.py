"""One markdown file of a course, parsed: its title, its elements, its links and what is wrong with it."""

import re
import unicodedata
from typing import TypeVar

import msgspec
import yaml
from markdown_it.token import Token
from markdown_it.utils import EnvType

from course_app.course import markdown
from course_app.course.dialect import MARKDOWN
from course_app.course.extras.callouts import title_callouts
from course_app.course.extras.diagrams import draw_diagrams
from course_app.course.extras.footnotes import Footnotes
from course_app.course.extras.maths import typeset_formulas
from course_app.course.extras.tags import read_tags
from course_app.course.layout import is_word_character
from course_app.course.links import BadLink, resolve
from course_app.course.markdown import Tokens, line_of
from course_app.course.model import Link, PageFile
from course_app.course.passages import lines_in
from course_app.course.problems import Problem
from course_app.course.translation.prose import translate_prose
from course_app.course.translation.translator import Translator
from graders.model.source import Language

_NO_BREAK_AFTER_MARK = re.compile("^(#{1,6}|[-*])\u00a0", re.MULTILINE)  # pasted from a word processor
_PRIVATE = re.compile(r"^\W*private\W*:(?!\W*(false|no)\b)", re.MULTILINE | re.IGNORECASE)
_LANGUAGE = re.compile(r"""^language *: *["']?([\w-]+)""", re.MULTILINE)

Settings = TypeVar("Settings", bound=msgspec.Struct)


def slugify(title: str) -> str:
    """The anchor that git hosts give a heading, so that one link works there and here."""
    hyphenated = re.sub(r"\s", "-", unicodedata.normalize("NFC", title.lower()))
    return "".join(filter(is_word_character, hyphenated)) or "section"


def _with_lists(values: object, kind: type[msgspec.Struct]) -> object:
    """Where a list is due, people also write `a, b` without brackets, or nothing at all."""
    if not isinstance(values, dict):
        return values
    return values | {
        field.name: values[field.name].replace(",", " ").split()
        for field in msgspec.structs.fields(kind)
        if field.type == list[str] and isinstance(values.get(field.name), str)
    }


def _named_locale(tokens: Tokens) -> str:
    """It is needed before the rest of the front matter is read."""
    named = _LANGUAGE.search(tokens[0].content) if tokens and tokens[0].type == "front_matter" else None
    return named[1] if named else ""


class Document:
    def __init__(
        self,
        file: PageFile,
        problems: list[Problem],
        language: Language | None = None,
        translator: Translator | None = None,
    ) -> None:
        """With a language, the passages that are marked for another are left out."""
        self.file, self.problems, self.translator = file, problems, translator
        self.origin, self.path, text = file
        self.links: list[Link] = []
        self.slugs: set[str] = set()
        self._line_numbers: dict[int, int] = {}  # from the text that is parsed to the author's file

        if language:
            lines = lines_in(language, text, self.report)
            self._line_numbers = {index: line.number for index, line in enumerate(lines, 1)}
            text = "\n".join(line.text for line in lines)
        env: EnvType = {}  # The parser keeps the definitions of links and footnotes here.
        tokens = MARKDOWN.parse(text, env)
        self.locale = _named_locale(tokens) or self.origin.language
        if translator:
            translate_prose(tokens, env, translator, self.locale, (file.text, language) if language else None)
            self.locale = translator.locale
        title_callouts(tokens, self.locale)
        read_tags(tokens, self.report)
        typeset_formulas(tokens, self.report)
        draw_diagrams(tokens, self.report)
        self._name_headings(tokens)
        for token in tokens:
            self._resolve_links(token)
            self._verify(token)
        self.footnotes = Footnotes(tokens, slugify(self.path.stem), self.locale, self.report)
        self.elements = markdown.siblings(tokens)
        self._front_matter = self._take("front_matter")
        heading = self._take("heading_open")
        self.title = markdown.plain_text(heading)
        self.title_markup = heading[0].markup if heading else ""
        self.title_slug = str(heading[0].attrs["id"]) if heading else ""

    @property
    def is_private(self) -> bool:
        """Not read as YAML, since a mistake anywhere in the front matter would then publish an exam."""
        return any(_PRIVATE.search(token.content) for token in self._front_matter)

    def report(self, line: int, message: str, remedy: str) -> None:
        self.problems.append(Problem(self.path, self._line_in_file(line), message, remedy))

    def with_footnotes(self, tokens: Tokens) -> Tokens:
        return tokens + self.footnotes.list_for(tokens)

    def leave_untranslated(self, tokens: Tokens) -> None:
        """For text that no reader sees, so that no translator is asked for it."""
        for token in tokens:
            if self.translator and (passage := token.meta.pop("passage", None)):
                self.translator.passages.remove(passage)

    def require_title(self, fallback: str) -> str:
        if not self.title and not any(problem.path == self.path for problem in self.problems):
            self.report(1, "This file has no title.", "Start it with a heading, such as `# Timeouts`.")
        return self.title or fallback

    def front_matter(self, kind: type[Settings]) -> Settings:
        return self.settings(self._front_matter[0], kind) if self._front_matter else kind()

    def settings(self, token: Token, kind: type[Settings]) -> Settings:
        """Read the `key: value` lines of front matter or of a fence."""
        try:
            # BaseLoader builds only strings, lists and dicts, so `language: no` stays a string.
            return msgspec.convert(
                _with_lists(yaml.load(token.content, yaml.BaseLoader) or {}, kind), kind, strict=False
            )
        except (yaml.YAMLError, RecursionError):
            message = "These settings are not `key: value` lines. Put quotes around a value that holds a colon."
        except msgspec.ValidationError as error:
            message = f"{error}."
        self.report(line_of(token), message, f"The keys are: {', '.join(kind.__struct_fields__)}.")
        return kind()

    def _line_in_file(self, line: int) -> int:
        return self._line_numbers.get(line, line)

    def _take(self, kind: str) -> Tokens:
        index = next((i for i, element in enumerate(self.elements) if element[0].type == kind), None)
        return [] if index is None else self.elements.pop(index)

    def _name_headings(self, tokens: Tokens) -> None:
        repeats: dict[str, int] = {}
        for index, token in enumerate(tokens):
            if token.type != "heading_open":
                continue
            slug = base = slugify(markdown.original_text([tokens[index + 1]]))
            while slug in self.slugs:
                repeats[base] = repeats.get(base, 0) + 1
                slug = f"{base}-{repeats[base]}"
            self.slugs.add(slug)
            token.attrs["id"] = slug
            if token.tag == "h1":  # the page has one title
                token.tag = tokens[index + 2].tag = "h2"

    def _resolve_links(self, block: Token) -> None:
        tokens = list(markdown.with_lines([block]))
        for index, (line, token) in enumerate(tokens):
            if anchor := token.meta.get("anchor"):
                self.slugs.add(anchor)
            attribute = {"link_open": "href", "image": "src"}.get(token.type)
            if not attribute:
                continue
            address, is_image = str(token.attrs.pop(attribute)), attribute == "src"
            try:
                url, link = resolve(address, self.origin, self.path, self._line_in_file(line), image=is_image)
            except BadLink as error:
                self.report(line, *error.args)
                continue
            token.attrs[attribute] = url
            if is_image and not token.content.strip():
                self.report(line, "This image has no description.", "Say what it shows: `![description](file)`.")
            if link:
                self.links.append(link)
                token.meta["link"] = link
                if link.page in self.origin.hidden:
                    token.hidden = next((t for _, t in tokens[index:] if t.type == "link_close"), token).hidden = True
                if link.kind == "glossary" and link.slug:
                    token.attrs |= {"class": "term", "data-term": link.slug}

    def _verify(self, token: Token) -> None:
        line = line_of(token)
        if token.meta.get("marker", "QUIZ") != "QUIZ":
            remedy = "Put one of [!NOTE], [!TIP], [!IMPORTANT], [!WARNING] and [!CAUTION] alone on the first line."
            self.report(line, f"This callout cannot be read: [!{token.meta['marker']}].", remedy)
        elif token.type == "inline" and (mark := _NO_BREAK_AFTER_MARK.search(token.content)):
            line += token.content.count("\n", 0, mark.start())
            self.report(line, f"A no-break space follows `{mark[1]}`, which is then only text.", "Type a plain space.")
        elif token.type == "html_block" and not token.children:
            self.report(line, "This comment never ends, and hides the rest.", "Close it with `-->`.")
        elif token.type == "fence" and token.map and token.map[1] - token.map[0] - token.content.count("\n") < 2:
            self.report(line, "This code block never ends.", f"Close it with a line of {token.markup}.")
