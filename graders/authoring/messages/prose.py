"""Tells the messages in an author's file from its data, such as SQL, addresses and bodies."""

import ast
import re
from collections.abc import Iterator
from itertools import count

from graders.report.phrases import as_template

String = ast.Constant | ast.JoinedStr

ADVICE = {"advice", "why_stop"}  # the names of keywords and variables that hold nothing but messages
# The place of the message among a function's arguments. For unittest's other assertions it is the third.
_MESSAGE_ARGUMENTS = {
    **dict.fromkeys(["fail", "effect", "skip", "skipTest", "AssertionError"], 0),
    **dict.fromkeys(["reports_status", "one_at_a_time"], 1),
    **dict.fromkeys(["assertTrue", "assertFalse", "assertIsNone", "assertIsNotNone"], 1),
    **dict.fromkeys(["finishes_within", "tries_once", "waits_at_most", "lets_error_through"], 2),
    **dict.fromkeys(["builds", "holds"], 3),
}
_ADVICE_COMES_LAST = {"returns": 3, "raises": 3}  # with so many arguments
_UNITTEST = re.compile("assert[A-Z]")
_TAKES_DATA = {"reply", "call", "method", "function", "pieces", "outsider", "with_rows", "with_keys", "parametrize"}
_GIVES_WORDS = {"fault", "count", "number"}
# As the name of a placeholder, an argument of one of these tells more than the function does.
_SAYS_NOTHING = {"number", "str", "repr", "int", "float", "round", "abs", "min", "max", "sorted", "list", "join"}
_WORD = re.compile(r"[^\W\d_]{2}")
_SENTENCE = re.compile(r"\S +\S.*([.!?][”\"')]*(\s|\{\}|$)|: \{\}$)|[\u3002\uff01\uff1f]", re.DOTALL)
# Markup, JSON, or SQL that does not end as a sentence about SQL would.
_CODE = re.compile(
    r"\s*(<|[\[{]+\s*\"|(SELECT|INSERT|UPDATE|DELETE|CREATE|DROP|ALTER|REPLACE|WITH|PRAGMA)\s(?!.*\.\s*$))", re.DOTALL
)


def called(node: ast.AST) -> str:
    """The last name of the function that a node calls, if it is a call."""
    function = getattr(node, "func", None)
    return str(getattr(function, "id", None) or getattr(function, "attr", ""))


def message_arguments(call: ast.Call) -> Iterator[ast.expr]:
    name = called(call)
    place = _MESSAGE_ARGUMENTS.get(name, 2 if _UNITTEST.match(name) else None)
    if len(call.args) >= _ADVICE_COMES_LAST.get(name, 99):
        place = len(call.args) - 1
    yield from call.args[place : place + 1] if place is not None else ()
    keywords = ADVICE if place is None else {*ADVICE, "message", "msg", "reason", "text"}
    yield from (each.value for each in call.keywords if each.arg in keywords)


def takes_data(call: ast.Call) -> bool:
    return (name := called(call)) in _TAKES_DATA or bool(_UNITTEST.match(name))


def is_prose(node: String, *, is_message: bool) -> bool:
    """Where a message is expected, any words will do. Elsewhere it takes the shape of a sentence."""
    parts = node.values if isinstance(node, ast.JoinedStr) else [node]
    text = "".join(str(part.value) if isinstance(part, ast.Constant) else "{}" for part in parts)
    if not (is_message or " " in text or not text.isascii()) or not _WORD.search(text):
        return False
    if is_message or any(called(part.value) in _GIVES_WORDS for part in parts if isinstance(part, ast.FormattedValue)):
        return True
    return bool(_SENTENCE.search(text)) and not _CODE.match(text)


def template_of(node: String) -> tuple[str, dict[str, ast.FormattedValue]]:
    """With what each of its placeholders stands for."""
    template, values = "", dict[str, ast.FormattedValue]()
    for part in node.values if isinstance(node, ast.JoinedStr) else [node]:
        if isinstance(part, ast.FormattedValue):
            base = _name_for(part.value).strip("_").lower()
            base = base if base.isidentifier() else "value"
            name = next(each for n in count(1) if (each := base if n == 1 else f"{base}_{n}") not in values)
            template, values[name] = f"{template}{{{name}}}", part
        elif isinstance(part, ast.Constant):
            template += as_template(str(part.value))
    return template, values


def counted_noun(node: ast.AST) -> str | None:
    """Of a call of `rules.count`."""
    match node:
        case (
            ast.Call(args=[_, ast.Constant(str(noun))])
            | ast.Call(keywords=[*_, ast.keyword("noun", ast.Constant(str(noun)))])
        ) if called(node) == "count":
            return noun
    return None


def _name_for(value: ast.expr) -> str:
    """What a translator will see, so it says as much as the expression can."""
    if noun := counted_noun(value):
        return f"{noun.replace(' ', '_')}s"
    match value:
        case ast.Name(name) | ast.Attribute(attr=name) | ast.Subscript(slice=ast.Constant(str(name))):
            return name
        case ast.Call(ast.Attribute(attr="get"), [ast.Constant(str(name)), *_]):
            return name
        case ast.Call(args=[first]) if called(value) == "len":
            return f"number_of_{_name_for(first)}"
        case ast.Call(args=arguments) if called(value) in _SAYS_NOTHING:
            return next(filter(None, map(_name_for, arguments)), "")
        case ast.Subscript(first) | ast.BinOp(first) | ast.IfExp(body=first):
            return _name_for(first)
    return called(value)
