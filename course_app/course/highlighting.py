"""Code as HTML whose text is exactly the source."""

import re
from functools import cache
from itertools import groupby

from markupsafe import Markup, escape
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Generic, Keyword, Name, Number, Operator, String, _TokenType
from pygments.util import ClassNotFound

_STYLES = {
    Comment: "comment",
    Generic.Prompt: "comment",
    Keyword: "keyword",
    Operator.Word: "keyword",
    Generic.Deleted: "keyword",
    String: "string",
    Generic.Inserted: "string",
    Number: "number",
    Name.Function: "name",
    Name.Class: "name",
    Name.Decorator: "name",
    Name.Exception: "name",
    Name.Attribute: "name",
    Name.Tag: "name",
    Name.Builtin: "builtin",
}


def highlight(code: str, language: str = "python") -> Markup:
    """A `<pre>` block, styled by css/prose.css."""
    tokens = [(_style(kind), text) for _, kind, text in lexer_for(language).get_tokens_unprocessed(code)]
    if "".join(text for _, text in tokens) != code:  # a few lexers drop what they cannot place
        tokens = [("", code)]
    spans = []
    for style, run in groupby(tokens, key=lambda token: token[0]):
        text = escape("".join(text for _, text in run))
        spans.append(f'<span class="hl-{style}">{text}</span>' if style else text)
    return Markup(f'<pre class="code" tabindex="0"><code>{"".join(spans)}</code></pre>\n')


def with_code(text: str) -> Markup:
    """Plain text as HTML, with what stands between backticks as code."""
    pieces = re.split(r"`([^`\n]+)`", text)
    return Markup().join(Markup("<code>%s</code>") % piece if n % 2 else piece for n, piece in enumerate(pieces))


@cache
def lexer_for(language: str) -> Lexer:
    try:
        return get_lexer_by_name(language)
    except ClassNotFound:
        return get_lexer_by_name("text")


@cache
def _style(kind: _TokenType) -> str:
    return _STYLES.get(kind) or (_style(kind.parent) if kind.parent else "")
