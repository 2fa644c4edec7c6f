"""Parsing and rendering a course's markdown, and working with its tokens."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import Literal

from markdown_it.token import Token
from markupsafe import Markup

from course_app.course.dialect import MARKDOWN
from course_app.course.safe_html import clean

Tokens = list[Token]
Report = Callable[[int, str, str], None]  # takes a problem's line, message and remedy


def render(tokens: Tokens) -> Markup:
    html = MARKDOWN.renderer.render(tokens, MARKDOWN.options, {})
    return clean(html) if any("is_authors_html" in token.meta for _, token in with_lines(tokens)) else Markup(html)


def siblings(tokens: Tokens) -> list[Tokens]:
    """Cut a run of tokens into its outermost elements."""
    elements, start, depth = [], 0, 0
    for end, token in enumerate(tokens, 1):
        depth += token.nesting + token.meta.get("opens", 0)  # The second counts HTML tags.
        if depth == 0:
            elements.append(tokens[start:end])
            start = end
    return elements


def children(element: Tokens) -> list[Tokens]:
    return siblings(element[1:-1])


def joined(elements: Iterable[Tokens]) -> Tokens:
    return [token for element in elements for token in element]


def line_of(token: Token) -> int:
    return token.map[0] + 1 if token.map else 1


def plain_text(tokens: Tokens) -> str:
    """What a reader sees, a line for each paragraph, cell or line of code."""
    lines = []
    for token in tokens:
        if token.type == "inline":
            lines.append("".join(" " if t.type.endswith("break") else t.content for t in token.children or ()))
        elif token.type == "html_block":
            lines += filter(None, [" ".join("".join(t.content for t in token.children or ()).split())])
        elif token.type in ("fence", "code_block", "markup") and token.block:
            lines.append(token.content.rstrip("\n"))
    return "\n".join(lines)


def original(token: Token) -> Token:
    """As the author wrote it, for whatever must be the same in every locale."""
    untranslated: Token = token.meta.get("original", token)
    return untranslated


def original_text(tokens: Tokens) -> str:
    return plain_text(list(map(original, tokens)))


def plain_prose(tokens: Tokens) -> str:
    """Like `plain_text`, without code blocks and tables, which cannot be read as running text."""
    cells = ("td_open", "th_open")
    return plain_text(
        [token for before, token in pairwise(tokens) if token.type == "inline" and before.type not in cells]
    )


def is_fence(token: Token, language: str) -> bool:
    return token.type == "fence" and token.info.split()[:1] == [language]


def with_lines(tokens: Tokens) -> Iterator[tuple[int, Token]]:
    """Every token, those inside paragraphs too, with the line on which it starts."""
    for block in tokens:
        yield (line := line_of(block)), block
        for token in block.children or ():
            line_breaks = token.type.endswith("break") + token.content.count("\n")
            yield line, token
            line += line_breaks


def show_as(token: Token, html: Markup) -> None:
    """Its content stays, for search and the tutor."""
    token.type, token.meta["html"] = "markup", html


def markup_token(html: Markup, nesting: Literal[-1, 0, 1] = 0) -> Token:
    return Token("markup", "", nesting, meta={"html": html})


def uses_extras(tokens: Tokens) -> bool:
    """Whether they need css/prose-extras.css: for a formula, a diagram, a footnote or HTML."""
    return any(token.type == "markup" for _, token in with_lines(tokens))
