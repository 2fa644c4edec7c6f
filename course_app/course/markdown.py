"""The course's dialect of markdown. HTML in the source is shown as text, so that no file can run script."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from markdown_it.utils import EnvType, OptionsDict
from markupsafe import Markup, escape
from mdit_py_plugins.front_matter import front_matter_plugin

from course_app.course.highlighting import highlight

Tokens = list[Token]

_MARKER = re.compile(r"\[!(\w+)\](.*)\n?")
_ALIGNMENT = "text-align:"


def parse(text: str) -> Tokens:
    return _MARKDOWN.parse(text)


def render(tokens: Tokens) -> Markup:
    return Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


def siblings(tokens: Tokens) -> list[Tokens]:
    """Cut a run of tokens into its outermost elements."""
    elements, start, depth = [], 0, 0
    for end, token in enumerate(tokens, 1):
        depth += token.nesting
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
        elif token.type in ("fence", "code_block"):
            lines.append(token.content.rstrip("\n"))
    return "\n".join(lines)


def plain_prose(tokens: Tokens) -> str:
    """Like `plain_text`, without code blocks and tables, which cannot be read as running text."""
    cells = ("td_open", "th_open")
    return plain_text(
        [token for before, token in pairwise(tokens) if token.type == "inline" and before.type not in cells]
    )


def _comment(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    opens = state.src.startswith("<!--", state.bMarks[start] + state.tShift[start])
    return opens and html_block(state, start, end, silent)


def _marked_quotes(state: StateCore) -> None:
    """Take `[!QUIZ] id` off a block quote's first line, before the rest of that paragraph is parsed."""
    for index, token in enumerate(state.tokens):
        if token.type == "blockquote_open" and state.tokens[index + 1].type == "paragraph_open":
            opening, text, closing = state.tokens[index + 1 : index + 4]
            if (marker := _MARKER.match(text.content)) and text.map:
                token.meta = {"marker": marker[1].upper(), "arguments": marker[2].split()}
                text.content = text.content[marker.end() :]
                text.map = [text.map[0] + 1, text.map[1]]
                opening.hidden = closing.hidden = not text.content


class _Renderer(RendererHTML):
    def fence(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        language, *_ = tokens[idx].info.split() or ["text"]
        return highlight(tokens[idx].content.removesuffix("\n"), language)

    code_block = fence

    def html_block(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        after_comment = tokens[idx].content.partition("-->")[2].strip()
        return f"<p>{escape(after_comment)}</p>\n" if after_comment else ""

    def heading_close(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        # The page's outline offers the same links to keyboards and screen readers.
        slug = escape(tokens[idx - 2].attrs["id"])
        return f'<a class="heading-link" href="#{slug}" aria-hidden="true" tabindex="-1"></a></{tokens[idx].tag}>\n'

    def table_open(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        return '<div class="table-scroll" tabindex="0"><table>\n'

    def table_close(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        return "</table></div>\n"

    def td_open(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        # A class, because the content security policy forbids style attributes.
        cell = tokens[idx]
        side = str(cell.attrs.get("style", "")).removeprefix(_ALIGNMENT)
        return f'<{cell.tag} class="align-{side}">' if side else f"<{cell.tag}>"

    th_open = td_open

    def list_item_open(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        return {True: "<li>☑ ", False: "<li>☐ ", None: "<li>"}[tokens[idx].meta.get("checked")]

    def paragraph_open(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        return "<figure>" if _lone_image(tokens, idx) else self.renderToken(tokens, idx, options, env)

    def paragraph_close(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        if not (image := _lone_image(tokens, idx - 2)):
            return self.renderToken(tokens, idx, options, env)
        caption = image.attrs.get("title")
        return f"<figcaption>{escape(caption)}</figcaption></figure>\n" if caption else "</figure>\n"


def _lone_image(tokens: Sequence[Token], paragraph: int) -> Token | None:
    content = tokens[paragraph + 1].children or []
    return content[0] if len(content) == 1 and content[0].type == "image" else None


# `html` is on for the sake of comments alone: the block rule is replaced, and the inline rule is off.
_MARKDOWN = MarkdownIt("js-default", {"html": True, "alerts": True, "tasklists": True}, renderer_cls=_Renderer)
_MARKDOWN.disable("html_inline").use(front_matter_plugin)
_MARKDOWN.block.ruler.at("html_block", _comment, {"alt": ["paragraph", "reference", "blockquote"]})
_MARKDOWN.core.ruler.after("block", "marked_quotes", _marked_quotes)
