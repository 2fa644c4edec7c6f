"""Slips in using a library: a forgotten argument or step, the wrong function, clock or exception, and no randomness."""

import ast
from collections.abc import Iterator

from course_app.authoring.mutants.source import Change, Source, Span

_MISTAKEN_NAMES = {
    "min": ["max"],
    "max": ["min"],
    "any": ["all"],
    "all": ["any"],
    "math.ceil": ["math.floor"],
    "math.floor": ["math.ceil"],
    "requests.RequestException": ["requests.ConnectionError", "(requests.HTTPError, requests.ConnectionError)"],
    "requests.Timeout": ["requests.ConnectTimeout"],
    "requests.ConnectTimeout": ["requests.Timeout", "requests.ConnectionError"],
    "httpx.HTTPError": ["httpx.HTTPStatusError", "httpx.TransportError"],
    "httpx.TransportError": ["httpx.TimeoutException", "(httpx.TimeoutException, httpx.NetworkError)"],
    "httpx.TimeoutException": ["httpx.ReadTimeout"],
}
_FORGETTABLE_METHODS = {"strip", "lstrip", "rstrip", "lower", "upper", "casefold", "copy", "raise_for_status"}
_FORGETTABLE_FUNCTIONS = {"abs", "sorted", "reversed", "round", "deepcopy", "quote"}
_UNIQUE_VALUES = {"uuid1", "uuid4", "token_hex", "token_urlsafe"}
_OTHER_CLOCK = {"time.monotonic": "time.time", "time.perf_counter": "time.time", "time.time": "time.monotonic"}


def arguments(source: Source, node: ast.AST) -> Iterator[Change]:
    if isinstance(node, ast.Call):
        given: list[ast.expr | ast.keyword] = [*node.args, *node.keywords]
        yield from (source.drop(keyword, sorted(given, key=source.span)) for keyword in node.keywords)


def names(source: Source, node: ast.AST) -> Iterator[Change]:
    if isinstance(node, ast.Name | ast.Attribute):
        name = ast.unparse(node).replace(".exceptions.", ".")
        yield from (source.replace(node, wrong) for wrong in _MISTAKEN_NAMES.get(name, []))


def steps(source: Source, node: ast.AST) -> Iterator[Change]:
    match node:
        case ast.Call(ast.Name("min" | "max"), [_, _] as bounds):
            yield from (source.replace(node, source.written(bound)) for bound in bounds)
        case ast.Call(ast.Name("float"), [ast.Name(name)]):
            yield source.replace(node, f"int({name})")
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name), [value, *_]) if name in _FORGETTABLE_FUNCTIONS:
            yield source.replace(node, source[source.span(value)])
        case ast.Call(ast.Attribute(owner, name)) if name in _FORGETTABLE_METHODS:
            if not isinstance(source.parents[node], ast.Expr):  # a whole statement is dropped elsewhere
                yield source.replace(node, source.written(owner))
        case ast.Call(ast.Attribute(owner, "total_seconds")):
            yield source.replace(node, f"{source.written(owner)}.seconds")
        case ast.Call(ast.Attribute(owner, "get"), [ast.Constant() as key, *_], []):
            yield source.replace(node, f"{source.written(owner)}[{source[source.span(key)]}]")


def randomness(source: Source, node: ast.AST) -> Iterator[Change]:
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name), given):
            if name in _UNIQUE_VALUES:
                is_uuid = name.startswith("uuid") and isinstance(node.func, ast.Attribute)
                yield source.replace(node, "uuid.UUID(int=1)" if is_uuid else '"always-the-same-value"')
            elif name in ("uniform", "randint") and len(given) == 2:
                yield source.replace(node, f"({source.written(given[1])})")
            elif name == "random":
                yield source.replace(node, "0.5")


def clocks(source: Source, node: ast.AST) -> Iterator[Change]:
    """Every reading changes together: code that mixes two clocks fails at once, and would prove nothing."""
    if isinstance(node, ast.Module):
        attributes = [each for each in ast.walk(node) if isinstance(each, ast.Attribute)]
        for clock, other in _OTHER_CLOCK.items():
            yield {source.span(each): other for each in attributes if ast.unparse(each) == clock}


def exceptions(source: Source, node: ast.AST) -> Iterator[Change]:
    match node:
        case ast.Raise(ast.expr() as error, ast.expr() as cause) if ast.unparse(cause) != "None":
            yield {Span(source.operand_span(error).end, source.span(node).end): ""}
        case ast.Try(body, handlers):
            parts = [part for statement in body for part in ast.walk(statement)]
            can_be_cancelled = any(isinstance(part, ast.Await) for part in parts)
            # Around a single call, a wider handler seldom has anything more to catch.
            if handlers and (caught := handlers[-1].type) and (can_be_cancelled or len(body) > 1):
                yield source.replace(caught, "BaseException" if can_be_cancelled else "Exception")
