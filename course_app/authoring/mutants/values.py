"""Slips in values: numbers, arithmetic, the members of a collection, keys and results."""

import ast
import re
from collections.abc import Iterator

from course_app.authoring.mutants.source import Change, Source, Span

# A task seldom fixes a wait or a timeout to the second, so these are given the wrong unit, and are not moved by one.
_DURATION = re.compile(r"timeout|sleep|uniform|jitter|factor", re.IGNORECASE)
# The size of a backoff is seldom exact either, unless it is a limit. It is halved and doubled.
_BACKOFF = re.compile(r"(?!.*(max|longest|limit|cap)).*(wait|delay|backoff|base)", re.IGNORECASE)
_PERMANENT_STATUSES = (404, 501)
_MISTAKEN_ARITHMETIC: dict[type[ast.operator], tuple[str, str]] = {
    ast.Add: ("+", "-"),
    ast.Sub: ("-", "+"),
    ast.Mult: ("*", "+"),
    ast.Pow: ("**", "*"),
    ast.Div: ("/", "//"),
    ast.FloorDiv: ("//", "/"),
    ast.LShift: ("<<", "*"),
}


def is_status(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, int) and 200 <= node.value < 600


def constants(source: Source, node: ast.AST) -> Iterator[Change]:
    match node:
        case ast.Constant(bool(flag)) if not isinstance(source.parents[node], ast.While):
            yield source.replace(node, str(not flag))
        case ast.Constant(int(number) | float(number)) if not isinstance(number, bool):
            yield from (source.replace(node, str(round(wrong, 12))) for wrong in _wrong_numbers(source, node, number))


def _wrong_numbers(source: Source, node: ast.Constant, number: float) -> list[float]:
    parent = source.parents[node]
    purpose = _purpose(source, node)
    if _DURATION.search(purpose):
        return [number * 1000]
    if isinstance(parent, ast.Compare) and isinstance(parent.ops[0], ast.Lt | ast.LtE | ast.Gt | ast.GtE):
        # Changing `<` to `<=` already moves the bound one way, so this moves it the other.
        is_left = node is parent.left
        operator = parent.ops[0 if is_left else parent.comparators.index(node)]
        if is_status(node) and number % 100 == 0:
            return [bound for bound in (number - 100, number + 100) if bound > 200]
        return [number - 1 if isinstance(operator, ast.Lt | ast.GtE) != is_left else number + 1]
    if is_status(node) and isinstance(parent, ast.Compare | ast.Set | ast.Tuple | ast.List):
        return []  # dropping it, or widening the comparison, asks the same of the checks
    if isinstance(parent, ast.Dict):  # a table has many entries, and one change to each is enough
        return [] if node in parent.keys else [number * 2 or 1]
    if number == 0:
        return [1]
    return (
        [number / 2, number * 2] if isinstance(number, float) or _BACKOFF.match(purpose) else [number - 1, number + 1]
    )


def _purpose(source: Source, node: ast.AST) -> str:
    """The name of the keyword, function or variable that receives this number."""
    match source.parents[node]:
        case ast.keyword(str(name)) | ast.Assign([ast.Name(name)]):
            return name
        case ast.Call(function):
            return ast.unparse(function)
        case ast.Tuple() as parent:
            return _purpose(source, parent)
    return ""


def arithmetic(source: Source, node: ast.AST) -> Iterator[Change]:
    match node:
        case ast.BinOp(_, ast.Add() | ast.Sub(), ast.Constant(1)):
            return  # changing the 1 is enough
        case ast.BinOp(left, operator, right) if type(operator) in _MISTAKEN_ARITHMETIC:
            yield source.replace_between(left, right, *_MISTAKEN_ARITHMETIC[type(operator)])
            if isinstance(operator, ast.Add | ast.Sub | ast.Mult):
                yield source.drop(right, [left, right])
            if isinstance(operator, ast.Add):
                yield source.drop(left, [left, right])
        case ast.AugAssign(target, operator, value) if type(operator) in _MISTAKEN_ARITHMETIC:
            yield source.replace_between(target, value, f"{_MISTAKEN_ARITHMETIC[type(operator)][0]}=", "=")


def members(source: Source, node: ast.AST) -> Iterator[Change]:
    match node:
        case ast.Set(items) | ast.Tuple(items) | ast.List(items) if len(items) > 1 and _is_choice(source, node, items):
            for item in items:
                if isinstance(node, ast.Tuple) and len(items) == 2:
                    yield source.replace(node, f"({source.written(items[1 - items.index(item)])},)")
                else:
                    yield source.drop(item, items)
            if all(map(is_status, items)):
                end = source.span(items[-1]).end
                absent = [status for status in _PERMANENT_STATUSES if str(status) not in map(ast.unparse, items)]
                yield from ({Span(end, end): f", {status}"} for status in absent)
        case ast.Dict(keys, values):
            starts = [source.span(key).start for key in keys if key]
            if starts and len(starts) == len(values):
                ends = [*starts[1:], source.span(node).end - 1]
                yield from ({Span(start, end): ""} for start, end in zip(starts, ends, strict=True))


def _is_choice(source: Source, node: ast.AST, items: list[ast.expr]) -> bool:
    """Whether it lists alternatives or parts. A row of fixed length would only crash with a member fewer."""
    match source.parents[node]:
        case ast.Compare() | ast.ExceptHandler() | ast.For() | ast.Call(ast.Name("isinstance")):
            return not isinstance(getattr(node, "ctx", None), ast.Store)
        case ast.Assign([ast.Name()]) | ast.AnnAssign() | ast.keyword() | ast.Call(args=[_]):
            return True
    return isinstance(node, ast.Set) or all(map(is_status, items))


def keys(source: Source, node: ast.AST) -> Iterator[Change]:
    """A key such as f"lock:{shop}" loses a part. Text with a space in it is taken for a message."""
    if isinstance(node, ast.JoinedStr) and " " not in (text := source[source.span(node)]):
        for field in re.finditer(r"\{[^{}]+\}", text):
            yield source.replace(node, text[: field.start()] + text[field.end() :])


def results(source: Source, node: ast.AST) -> Iterator[Change]:
    """A function that answers with one of several words gives the wrong one."""
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        returned = [each.value for each in ast.walk(node) if isinstance(each, ast.Return)]
        words = [each for each in returned if isinstance(each, ast.Constant) and isinstance(each.value, str)]
        for word, other in zip(words, words[1:] + words[:1], strict=True):
            yield source.replace(word, source.written(other))
