"""Puts translations into a page's parsed markdown. Its blocks stay as they are, so nothing that has an id can move."""

import re
from collections.abc import Callable
from functools import partial

from markdown_it.token import Token
from markdown_it.utils import EnvType

from course_app.course.dialect import MARKDOWN, parse_html
from course_app.course.extras.tags import read_tags
from course_app.course.markdown import Tokens, is_fence
from course_app.course.passages import lines_in
from course_app.course.scripts import unwrapped
from course_app.course.translation.comments import translate_comments
from course_app.course.translation.markup import is_worded, verify_code, verify_markup
from course_app.course.translation.mermaid import translate_mermaid
from course_app.course.translation.translator import BrokenTranslation, Passage, Translator, has_words
from graders.model.source import LANGUAGES, Language

_HARD_BREAK = re.compile(r"(?: {2,}|\\)\n")
_SPACES_OUTSIDE_CODE = re.compile(r"((`+).+?\2)|[ \t]+")
_FOR_ONE_LANGUAGE = re.compile(rf"<({'|'.join(LANGUAGES)})>.*?</\1>", re.DOTALL)
_NOTES = {"heading_open": "heading", "th_open": "heading of a column", "td_open": "cell of a table"}


def translate_prose(
    tokens: Tokens, env: EnvType, translator: Translator, original_locale: str, task: tuple[str, Language] | None
) -> None:
    """`task` is the whole text of a task that serves several languages, and the one that these tokens are for."""
    tagged = _with_their_tags(*task) if task else {}
    for index, token in enumerate(tokens):
        if is_fence(token, "mermaid"):
            token.content = translate_mermaid(token.content, translator)
        elif token.type == "fence" and token.info.strip():
            token.content = translate_comments(token.content, token.info.split()[0], translator)
        elif tokens[index - 1].type == "alert_title_open":
            continue  # The site words it.
        elif token.type in ("inline", "html_block") and is_worded(token.children or []):
            is_html = token.type == "html_block"
            text = token.content.strip() if is_html and "<pre" in token.content.lower() else _one_line(token.content)
            note = "HTML" if is_html else _NOTES.get(tokens[index - 1].type, "")
            passage = token.meta["passage"] = Passage(tagged.get(text, text), note)
            parse = parse_html if is_html else partial(_parse_inline, env=env)
            convert = partial(_parsed, token, parse, task[1] if task else None)
            if children := translator.translate(passage, convert):
                token.meta["original"] = original = token.copy(meta={})
                read_tags([original], _ignore)
                token.children = children
            else:
                token.meta["lang"] = original_locale


def translate_line(text: str, note: str, translator: Translator) -> str:
    """For plain text such as a summary, whose only markup is code between backticks."""

    def verified(translation: str) -> str:
        verify_code(text, translation)
        return unwrapped(translation)

    return (has_words(text) and translator.translate(Passage(_one_line(text), note), verified)) or text


def _parsed(token: Token, parse: Callable[[str], Tokens], language: Language | None, translation: str) -> Tokens:
    children = parse(_text_in(language, translation) if language else translation)
    verify_markup(token.children or [], children)
    return children


def _parse_inline(text: str, env: EnvType) -> Tokens:
    return MARKDOWN.parseInline(text, env)[0].children or []


def _one_line(text: str) -> str:
    """The same however the author has wrapped it."""
    lines = (
        _SPACES_OUTSIDE_CODE.sub(lambda match: match[1] or " ", unwrapped(each)) for each in _HARD_BREAK.split(text)
    )
    return "\\\n".join(lines)


def _with_their_tags(task: str, language: Language) -> dict[str, str]:
    """For each paragraph that differs between languages only in part: from one language's text to the author's."""
    tagged = {}
    for token in MARKDOWN.parse(task):
        shared, parts = _FOR_ONE_LANGUAGE.subn("", token.content)
        if token.type == "inline" and parts and has_words(shared):
            try:
                tagged[_one_line(_text_in(language, token.content))] = _one_line(token.content)
            except BrokenTranslation:  # A tag reaches beyond this paragraph.
                continue
    return tagged


def _text_in(language: Language, text: str) -> str:
    return "\n".join(line.text for line in lines_in(language, text, _refuse)).strip()


def _refuse(_line: int, message: str, remedy: str) -> None:
    raise BrokenTranslation(message, remedy)


def _ignore(*_: object) -> None:
    """The original's problems are reported when the course is loaded."""
