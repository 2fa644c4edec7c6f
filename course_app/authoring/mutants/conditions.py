"""Slips in deciding: comparisons, `and` and `or`, negation, and None against other false values."""

import ast
from collections.abc import Iterator

from course_app.authoring.mutants.source import Change, Source
from course_app.authoring.mutants.values import is_status

_MISTAKEN_COMPARISONS: dict[type[ast.cmpop], tuple[str, str]] = {
    ast.Lt: ("<", "<="),
    ast.LtE: ("<=", "<"),
    ast.Gt: (">", ">="),
    ast.GtE: (">=", ">"),
    ast.Eq: ("==", "!="),
    ast.NotEq: ("!=", "=="),
    ast.In: ("in", "not in"),
    ast.NotIn: ("not in", "in"),
}


def comparisons(source: Source, node: ast.AST) -> Iterator[Change]:
    if not isinstance(node, ast.Compare):
        return
    operands = [node.left, *node.comparators]
    for left, operator, right in zip(operands, node.ops, node.comparators, strict=False):
        if mistaken := _MISTAKEN_COMPARISONS.get(type(operator)):
            yield source.replace_between(left, right, *mistaken)
    match node:
        case ast.Compare(left, [ast.Eq() | ast.NotEq() as operator], [ast.Constant(int(status)) as right]):
            if is_status(right):  # one status is taken for its whole class
                sign = "==" if isinstance(operator, ast.Eq) else "!="
                yield source.replace(node, f"{source.written(left)} // 100 {sign} {status // 100}")
        case ast.Compare(ast.Call(ast.Name("type"), [value]), [operator], [kind]):
            negation = "not " if isinstance(operator, ast.IsNot | ast.NotEq | ast.NotIn) else ""
            yield source.replace(node, f"{negation}isinstance({source[source.span(value)]}, {source.written(kind)})")
        case ast.Compare(lowest, [_, _]):
            if not is_status(lowest):
                yield source.drop(lowest, operands)
            yield source.drop(operands[-1], operands)


def logic(source: Source, node: ast.AST) -> Iterator[Change]:
    match node:
        case ast.BoolOp(operator, operands):
            old, new = ("and", "or") if isinstance(operator, ast.And) else ("or", "and")
            yield source.replace_between(operands[0], operands[1], old, new)
            yield from (source.drop(operand, operands) for operand in operands)
        case ast.UnaryOp(ast.Not(), operand):
            yield source.replace(node, source.written(operand))
        case ast.IfExp(_, body, orelse):
            yield from (source.replace(node, source.written(branch)) for branch in (body, orelse))
        case ast.If(test) if not any(isinstance(part, ast.NamedExpr) for part in ast.walk(test)):
            yield from (source.replace(test, constant) for constant in ("True", "False"))
        case ast.comprehension(ifs=tests):
            yield from (source.replace(test, "True") for test in tests)


def none_and_falsiness(source: Source, node: ast.AST) -> Iterator[Change]:
    match node:
        case ast.Compare(value, [ast.Is()], [ast.Constant(None)]):
            yield source.replace(node, f"not {source.written(value)}")
        case ast.Compare(value, [ast.IsNot()], [ast.Constant(None)]):
            yield source.replace(node, source.written(value))
        case ast.UnaryOp(ast.Not(), ast.Name(name)):
            yield source.replace(node, f"{name} is None")
        case ast.Return(ast.Call(ast.Attribute(attr="json" | "loads")) as decoded):
            yield source.replace(decoded, f"{source.written(decoded)} or None")
