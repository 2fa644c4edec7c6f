"""TeX formulas as MathML, which browsers lay out with no script."""

import html
import re
from xml.etree import ElementTree

from markupsafe import Markup

from course_app.course.markdown import Report, Tokens, is_fence, show_as, with_lines
from course_app.course.safe_html import clean

_ENVIRONMENT = re.compile(r"(\\(?:begin|end))\{([^}]*)\}")
# The converter knows these only under their other names.
_SYNONYMS = {"aligned": "align*", "gathered": "matrix", "gather": "matrix", "gather*": "matrix"}
_SINGLE_FORMULA = ("equation", "equation*")
_ESCAPED_IN_TEXT = re.compile(r"\\([_%&$#{}])")
_COMMAND = re.compile(r"\\[A-Za-z]+")
_FUNCTION_NAME = re.compile("[A-Za-z]{2,}")
_DISPLAYED = Markup('<span class="formula" tabindex="0">{}</span>')


class BadFormula(Exception):
    """Its argument is the message."""


def typeset_formulas(tokens: Tokens, report: Report) -> None:
    for line, token in with_lines(tokens):
        if token.type not in ("math_inline", "math_block") and not is_fence(token, "math"):
            continue
        is_displayed = token.block or token.markup == "$$"
        try:
            formula = _mathml(token.content, "block" if is_displayed else "inline")
        except BadFormula as error:
            report(line, error.args[0], r"Correct the TeX. For a dollar sign that begins no formula, write `\$`.")
            if token.block:
                token.type = "code_block"
            else:
                token.type, token.content = "text", f"{token.markup}{token.content}{token.markup[::-1]}"
        else:
            show_as(token, _DISPLAYED.format(formula) if is_displayed else formula)


def _mathml(tex: str, display: str) -> Markup:
    from latex2mathml.converter import convert_to_element  # It reads a large table, which most courses never need.

    braces = re.sub(r"\\.", "", tex)
    if braces.count("{") != braces.count("}"):
        raise BadFormula("The braces of this formula do not match.")
    tex = _ENVIRONMENT.sub(_known_environment, tex)
    try:
        root = convert_to_element(tex, display=display)
    except Exception as error:  # Its errors have no common class, and no messages.
        raise BadFormula("This formula cannot be read.") from error
    for element in root.iter():
        # The converter leaves character references in the text, and an unknown command as it was written.
        element.text = _ESCAPED_IN_TEXT.sub(r"\1", html.unescape(element.text or ""))
        if command := _COMMAND.search(element.text):
            raise BadFormula(f"This formula uses `{command[0]}`, which cannot be shown there.")
        if element.tag in ("mi", "mo") and _FUNCTION_NAME.fullmatch(element.text):
            element.tag = "mo"
            element.attrib |= {"lspace": "0.1em", "rspace": "0.1em"}  # Otherwise `\log n` would read as `logn`.
        if element.tag in ("mfrac", "mroot", "msub", "msup") and len(element) != 2:
            raise BadFormula("A fraction, root or index in this formula lacks a part.")
    return clean(ElementTree.tostring(root, encoding="unicode"))


def _known_environment(match: re.Match[str]) -> str:
    from latex2mathml.commands import MATRICES

    command, name = match[1], _SYNONYMS.get(match[2], match[2])
    if name in _SINGLE_FORMULA:
        return ""
    if f"\\{name}" not in MATRICES:
        raise BadFormula(f"This formula uses the environment `{name}`, which cannot be shown.")
    return f"{command}{{{name}}}"
