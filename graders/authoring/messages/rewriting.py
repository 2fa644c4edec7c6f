"""Rewrites an author's file, so that it builds its strings through `recording`. Each keeps its value and its line."""

import ast
from functools import lru_cache
from types import CodeType
from typing import Any, Literal

from graders.authoring.messages import prose

_RECORDING = "@recording"  # No name in the file can be the same.
_Place = Literal["message", "data", "unknown"]  # what is expected where an expression stands
_NEVER_TEXT = (ast.List, ast.Tuple, ast.ListComp)
# These hold no string, or one that must stay as it is written.
_LEFT_ALONE: tuple[type, ...] = (
    ast.Name,
    ast.Compare,
    ast.pattern,
    ast.Import,
    ast.ImportFrom,
    ast.arg,
    ast.expr_context,
    ast.operator,
)
_LEFT_ALONE += (ast.TemplateStr,) if hasattr(ast, "TemplateStr") else ()  # since Python 3.14
# A part of one of these is a message if the whole is.
_PASSES_ON = (ast.IfExp, ast.BoolOp, ast.BinOp, ast.keyword)


@lru_cache(maxsize=512)
def compile_recording(path: str, source: str) -> CodeType:
    tree = ast.parse(source, path)
    rewrite(tree)
    # Assertions are the feedback, so they stay under `python -O` too.
    return compile(tree, path, "exec", dont_inherit=True, optimize=0)


def rewrite(tree: ast.Module) -> list[tuple[str, int]]:
    """Changes the tree, and returns the template and the line of each string that is prose."""
    rewriter = _Rewriter()
    rewriter.visit(tree, "unknown")
    # Only a docstring and the imports from `__future__` have to come earlier.
    start = int(ast.get_docstring(tree) is not None)
    start += sum(isinstance(each, ast.ImportFrom) and each.module == "__future__" for each in tree.body)
    tree.body[start:start] = ast.parse(f"from {__package__} import recording").body
    vars(tree.body[start])["names"][0].asname = _RECORDING
    return rewriter.templates


class _Rewriter:
    """It walks the tree itself, because `ast.NodeTransformer` would take as long as compiling does."""

    def __init__(self) -> None:
        self.templates: list[tuple[str, int]] = []

    def visit(self, node: Any, place: _Place) -> Any:
        if not isinstance(node, ast.AST) or isinstance(node, _LEFT_ALONE):
            return node
        match node:
            case ast.Constant():
                return self._string(node, place) if isinstance(node.value, str) else node
            case ast.JoinedStr():
                return self._string(node, place)
            case ast.Call():
                return self._call(node, place)
            case ast.Expr(ast.Constant()):  # a docstring
                return node
            case ast.Assert():  # Pytest quotes the test, so that stays as it is.
                node.msg = self.visit(node.msg, "message")
                return node
            case ast.Assign([ast.Name(name)]) if name.lower() in prose.ADVICE:
                node.value = self.visit(node.value, "message")
                return node
        self._visit_parts(node, "unknown" if place == "message" and not isinstance(node, _PASSES_ON) else place)
        match node:
            case ast.BinOp(left, ast.Add(), right) if _may_be_text(left) and _may_be_text(right):
                return _recording("add", node, left, right)
            case ast.AugAssign(ast.Name(name) as target, ast.Add(), value) if _may_be_text(value):
                total = _recording("add_to", node, ast.copy_location(ast.Name(name, ast.Load()), node), value)
                return ast.copy_location(ast.Assign([target], total), node)
        return node

    def _visit_parts(self, node: ast.AST, place: _Place) -> None:
        for name in node._fields:
            part = getattr(node, name, None)
            if isinstance(part, list):
                part[:] = [self.visit(each, place) for each in part]
            elif isinstance(part, ast.AST) and name not in ("annotation", "returns"):
                setattr(node, name, self.visit(part, place))

    def _call(self, node: ast.Call, place: _Place) -> ast.expr:
        messages, name = list(prose.message_arguments(node)), prose.called(node)
        if name != "by_language":
            place = "data" if place == "data" or prose.takes_data(node) else "unknown"
        node.args = [self.visit(each, "message" if each in messages else place) for each in node.args]
        for each in node.keywords:
            each.value = self.visit(each.value, "message" if each.value in messages else place)
        match node:
            case ast.Call(ast.Attribute(ast.Constant(str()) as separator, "join"), [parts], []):
                return _recording("join", node, separator, parts)
        # What a method such as `format` makes of a string is no longer that message.
        node.func = self.visit(node.func, "data" if isinstance(node.func, ast.Attribute) else "unknown")
        return node

    def _string(self, node: prose.String, place: _Place) -> ast.expr:
        is_prose = place != "data" and prose.is_prose(node, is_message=place == "message")
        if not is_prose and isinstance(node, ast.Constant):
            return node
        template, values = prose.template_of(node) if is_prose else ("", {})
        parts = node.values if isinstance(node, ast.JoinedStr) else []
        for part in parts:
            if isinstance(part, ast.FormattedValue):
                part.value = self.visit(part.value, "data" if place == "data" else "unknown")
        if is_prose:
            self.templates.append((template, node.lineno))
            formatted = {name: ast.copy_location(ast.JoinedStr([value]), node) for name, value in values.items()}
            return _recording("sentence", node, ast.copy_location(ast.Constant(template), node), **formatted)
        if place == "data":
            return node
        pieces = ast.Tuple([ast.copy_location(ast.JoinedStr([part]), node) for part in parts], ast.Load())
        return _recording("join", node, *(ast.copy_location(each, node) for each in (ast.Constant(""), pieces)))


def _may_be_text(node: ast.expr) -> bool:
    return isinstance(node.value, str) if isinstance(node, ast.Constant) else not isinstance(node, _NEVER_TEXT)


def _recording(function: str, at: ast.AST, /, *arguments: ast.expr, **named: ast.expr) -> ast.Call:
    module = ast.copy_location(ast.Name(_RECORDING, ast.Load()), at)
    member = ast.copy_location(ast.Attribute(module, function, ast.Load()), at)
    keywords = [ast.copy_location(ast.keyword(name, value), at) for name, value in named.items()]
    return ast.copy_location(ast.Call(member, list(arguments), keywords), at)
