"""What differs between scripts. Above all, Chinese and Japanese put no spaces between words."""

import re
import unicodedata

from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline, emphasis

# These two are for use inside the brackets of a regular expression.
IDEOGRAPHS = "\u2e80-\u2fdf\u3040-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"  # with kana
WIDE_PUNCTUATION = "\u3000-\u303f\uff01-\uff65"

_ACCENTS = re.compile("(?!(?<=\u0438)\u0306)[\u0300-\u036f]")
_WIDE = re.compile(f"[{IDEOGRAPHS}{WIDE_PUNCTUATION}]")
_PUNCTUATION = re.compile(f"[{WIDE_PUNCTUATION}]")
_SHARED_PUNCTUATION = "\u2018\u2019“”—…"  # Other scripts use these too.


def needs_no_space(before: str, after: str) -> bool:
    """Whether a line that ends with `before` is joined directly to one that begins with `after`."""
    pair = before[-1:] + after[:1]
    is_wide = [_WIDE.match(each) is not None for each in pair if each not in _SHARED_PUNCTUATION]
    return _PUNCTUATION.search(pair) is not None or (len(pair) == 2 and any(is_wide) and all(is_wide))


def unwrapped(text: str) -> str:
    """The lines of a paragraph as one line."""
    lines = [line for each in text.split("\n") if (line := each.strip(" \t\r"))]
    edges = [line.strip("*_") for line in lines]
    gaps = ["" if index == 0 or needs_no_space(edges[index - 1], edge) else " " for index, edge in enumerate(edges)]
    return "".join(gap + line for gap, line in zip(gaps, lines, strict=True))


def without_accents(text: str) -> str:
    """Russian readers take ё for е, but й is a letter of its own."""  # noqa: RUF002
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).replace("\u0438\u0306", "\u0439")


def dictionary_order(title: str, locale: str) -> bytes:
    """The Chinese standard encoding lists the common characters by their pinyin."""
    return without_accents(title.casefold()).encode("gb18030" if locale.startswith("zh") else "utf-8", "replace")


def join_wide_lines(state: StateCore) -> None:
    """A browser would show a space where the author only wrapped a line."""
    for block in state.tokens:
        visible = [token for token in block.children or () if token.type == "softbreak" or token.content]
        for before, token, after in zip(visible, visible[1:], visible[2:], strict=False):
            if token.type == "softbreak" and needs_no_space(before.content, after.content):
                token.type = "text"  # Its content is empty.


def wide_emphasis(state: StateInline, silent: bool) -> bool:
    """CommonMark wants a space outside emphasis that ends in punctuation, and these scripts have none to give."""
    start, known = state.pos, len(state.delimiters)
    if not emphasis.tokenize(state, silent):
        return False
    before, after = state.src[start - 1 : start] or " ", state.src[state.pos] if state.pos < state.posMax else " "
    if state.src[start] == "*" and _WIDE.search(before + after):
        for delimiter in state.delimiters[known:]:
            delimiter.open, delimiter.close = not after.isspace(), not before.isspace()
    return True
