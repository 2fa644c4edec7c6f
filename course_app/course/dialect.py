"""The course's dialect of markdown: what git hosts read, and quick checks."""

import re

from linkify_it import LinkifyIt
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath.index import math_block_dollar
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.footnote.index import footnote_ref
from mdit_py_plugins.front_matter import front_matter_plugin

from course_app.course.renderer import Renderer
from course_app.course.safe_html import AUTHORS_TAGS
from course_app.course.scripts import join_wide_lines, wide_emphasis

_MARKER = re.compile(r"\[!(\w+)\](.*)\n?")
_HTML_START = re.compile(rf"<!--|</?({'|'.join(AUTHORS_TAGS)})(?![^\s/>])", re.IGNORECASE)
_FORMULA = re.compile(
    r"""
    (?<![A-Za-z0-9$])
    (?: (\$`) ([^`]+) `\$
      | (\$\$) ((?:\\.|[^\\$`])+) \$\$
      | (\$) (?!\s) (?![\d.,]+\s+\(?[^\W\d]{2})  # A number and then a word is a price.
        ((?:\\.|[^\\$`])+) (?<!\s) \$
    )
    (?![A-Za-z0-9$({])  # This dollar sign begins another price, or a variable of the shell.
    """,
    re.VERBOSE | re.DOTALL,
)
_FOOTNOTE_REFERENCE = re.compile(r"\[\^[^ \n\[\]]+\]")
_TOO_LONG_FOR_A_HOST = re.compile(r"[A-Za-z0-9.-]{254}")
_DOLLAR_BLOCK = math_block_dollar(allow_labels=False, allow_blank_lines=False)
_TAGS_AND_TEXT = MarkdownIt("zero", {"html": True}).enable(["html_inline", "entity"])


def parse_html(source: str) -> list[Token]:
    """The tags and the text of a block of HTML, in which markdown has no meaning."""
    return _TAGS_AND_TEXT.parseInline(source)[0].children or []


def _html_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Only a comment or an allowed tag begins one. Any other tag is text, in an ordinary paragraph."""
    if not _HTML_START.match(state.src, state.bMarks[start] + state.tShift[start]):
        return False
    if (found := html_block(state, start, end, silent)) and not silent:
        source = state.tokens[-1].content
        is_endless_comment = source.lstrip().startswith("<!--") and "-->" not in source
        state.tokens[-1].children = [] if is_endless_comment else parse_html(source)
    return found


def _formula_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Only for a formula of several lines. The plug-in's rule would read `$$a$$ or $$b$$` as one."""
    is_open = state.src.count("$$", state.bMarks[start], state.eMarks[start]) == 1
    return is_open and _DOLLAR_BLOCK(state, start, end, silent)


def _inline_formula(state: StateInline, silent: bool) -> bool:
    """Stricter than the plug-in's rule, which takes `$HOME/$USER` for a formula."""
    if not (formula := _FORMULA.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token = state.push("math_inline", "math", 0)
        token.markup, token.content = filter(None, formula.groups())
    state.pos = formula.end()
    return True


def _footnote_reference(state: StateInline, silent: bool) -> bool:
    """A label ends at the next `[`. The plug-in's rule alone would read the whole text for each unclosed `[^`."""
    is_closed = _FOOTNOTE_REFERENCE.match(state.src, state.pos, state.posMax) is not None
    return is_closed and footnote_ref(state, silent, always_match=True)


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


def _bare_addresses() -> LinkifyIt:
    """As on a git host, one needs `http://`, `https://` or `www.`. Otherwise `checks.py` would be a site."""

    def length_after_www(_: LinkifyIt, text: str, start: int) -> int:
        if _TOO_LONG_FOR_A_HOST.match(text, start):  # Otherwise each `www.` inside it would be read to its end.
            return 0
        return max(0, int(finder.test_schema_at(f"//{text[start:]}", "http:", 0)) - len("//"))

    www = {"validate": length_after_www, "normalize": lambda _, match: setattr(match, "url", f"http://{match.url}")}
    finder = LinkifyIt({"ftp:": None, "//": None, "www.": www}, {"fuzzy_link": False})
    return finder


_OPTIONS = {"html": True, "linkify": True, "alerts": True, "tasklists": True}
MARKDOWN = MarkdownIt("js-default", _OPTIONS, renderer_cls=Renderer).use(front_matter_plugin)
MARKDOWN.use(footnote_plugin, inline=False, move_to_end=False)
MARKDOWN.inline.ruler.at("footnote_ref", _footnote_reference)
MARKDOWN.linkify = _bare_addresses()
MARKDOWN.inline.ruler.before("escape", "math_inline", _inline_formula)
MARKDOWN.block.ruler.before("fence", "math_block", _formula_block)
MARKDOWN.block.ruler.at("html_block", _html_block, {"alt": ["paragraph", "reference", "blockquote"]})
MARKDOWN.core.ruler.after("block", "marked_quotes", _marked_quotes)
MARKDOWN.inline.ruler.at("emphasis", wide_emphasis)
MARKDOWN.core.ruler.push("join_wide_lines", join_wide_lines)
