"""Slips in the order of work: a statement forgotten or misplaced, and a block that no longer protects its body."""

import ast
from collections.abc import Iterator
from textwrap import dedent, indent

from course_app.authoring.mutants.source import Change, Source, Span

_Loop = ast.For | ast.AsyncFor | ast.While
_Function = ast.FunctionDef | ast.AsyncFunctionDef
_Forgettable = ast.Expr | ast.Assign | ast.AugAssign | ast.Delete | ast.Raise | ast.Return | ast.Break | ast.Continue
_NO_MANAGER = '__import__("contextlib").nullcontext()'


def omissions(source: Source, node: ast.AST) -> Iterator[Change]:
    match node, source.parents.get(node):
        case _, ast.If(test, [only], []) if only is node and not _assigned(test):
            return  # the same as making the condition false
        case ast.Assign(), _ if not _assigns_again(source, node):
            return  # the next use of the name would only crash
        case ast.Return(), _ if not any(isinstance(each, _Loop) for each in source.ancestors(node)):
            return  # any check of the result would catch it
    if isinstance(node, _Forgettable):
        yield source.replace(node, "pass")


def _assigns_again(source: Source, node: ast.Assign) -> bool:
    """Whether what it assigns would have a value without it."""
    function = next((each for each in source.ancestors(node) if isinstance(each, _Function)), None)
    if function is None:
        return False
    if isinstance(node.targets[0], ast.Attribute | ast.Subscript):
        return function.name != "__init__"
    parts = list(ast.walk(function))
    known = {part.arg for part in parts if isinstance(part, ast.arg)}
    known.update(*(part.names for part in parts if isinstance(part, ast.Global | ast.Nonlocal)))
    known.update(*(_assigned(part) for part in parts if isinstance(part, ast.Name) and part.lineno < node.lineno))
    return _assigned(node) <= known


def jumps(source: Source, node: ast.AST) -> Iterator[Change]:
    match node:
        case ast.Break():
            yield source.replace(node, "continue")
        case ast.Continue() | ast.Raise(None):
            yield source.replace(node, "break")  # outside a loop this does not compile, and is discarded


def protections(source: Source, node: ast.AST) -> Iterator[Change]:
    """`if True:` stands in for the block's first line, so that its body keeps its indentation."""
    match node:
        case ast.With([ast.withitem(manager, None)]) | ast.AsyncWith([ast.withitem(manager, None)]):
            yield {Span(source.span(node).start, source.operand_span(manager).end): "if True"}
        case ast.With(items) | ast.AsyncWith(items):
            yield from (source.replace(item.context_expr, _NO_MANAGER) for item in items if not item.optional_vars)
        case ast.Try(body, handlers, orelse, [cleanup, *_]):
            last = (orelse or (handlers[-1].body if handlers else body))[-1]
            start = source.span(node).start
            opening = {} if handlers else {Span(start, start + len("try")): "if True"}
            yield opening | source.replace_between(last, cleanup, "finally", "if True")


def moves(source: Source, node: ast.AST) -> Iterator[Change]:
    if isinstance(node, _Loop | ast.With | ast.AsyncWith) and len(node.body) > 1:
        first, last = node.body[0], node.body[-1]
        if not isinstance(last, ast.Return | ast.Raise) and not hasattr(last, "body"):
            yield _move(source, last, source.line_span(node).end, beside=node)
        # A statement that uses the loop's variable cannot run earlier. One that uses the `db` of `with db:` would
        # only begin the same transaction.
        managers = [_read(item) for item in getattr(node, "items", [])]
        if not _read(first) & ((_assigned(node) - _assigned(first)).union(*managers) - {"self"}):
            yield _move(source, first, source.line_span(node).start, beside=node)
    function = next((each for each in source.ancestors(node) if isinstance(each, _Function)), None)
    if function and isinstance(node, _Loop):
        for setup in function.body:
            is_earlier = isinstance(setup, ast.Assign) and setup.lineno < node.lineno
            if is_earlier and (_is_fresh(setup) or _assigned(setup) & _assigned(node)):
                yield _move(source, setup, source.line_span(node.body[0]).start, beside=node.body[0])
    if isinstance(node, _Function) and source.parents[node] is source.tree and not node.decorator_list:
        # What each call should make for itself is made once, and shared by all of them.
        own = _assigned(node) | {part.arg for part in ast.walk(node) if isinstance(part, ast.arg)}
        for setup in node.body:
            if isinstance(setup, ast.Assign) and _is_fresh(setup) and not _read(setup) & own:
                yield _move(source, setup, source.line_span(node).start, beside=node)


def _move(source: Source, statement: ast.stmt, position: int, *, beside: ast.stmt) -> Change:
    lines = source.line_span(statement)
    indentation = source[Span(source.line_span(beside).start, source.span(beside).start)]
    return {lines: "", Span(position, position): indent(dedent(source[lines]), indentation)}


def _is_fresh(statement: ast.stmt) -> bool:
    """Whether running it again may give another value or another object."""
    return any(isinstance(part, ast.Call | ast.List | ast.Dict | ast.Set) for part in ast.walk(statement))


def _assigned(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)}


def _read(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Load)}
