"""Every mutant of an answer that compiles and could behave differently."""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher, unified_diff
from pathlib import Path

from course_app.authoring.mutants import calls, conditions, sql, statements, values
from course_app.authoring.mutants.source import Source

_SLIPS = (
    *(conditions.comparisons, conditions.logic, conditions.none_and_falsiness),
    *(values.constants, values.arithmetic, values.members, values.keys, values.results),
    *(calls.arguments, calls.names, calls.steps, calls.randomness, calls.clocks, calls.exceptions),
    *(statements.omissions, statements.jumps, statements.protections, statements.moves),
    sql.clauses,
)
_OUTPUT = re.compile(r"p?print|warnings\.warn|(.*\.)?_?(log|logger|logging)\.\w+", re.IGNORECASE)


@dataclass(frozen=True)
class Mutant:
    path: Path
    original: str
    text: str

    @property
    def line(self) -> int:
        """The first line of the original that differs."""
        steps = SequenceMatcher(None, self.original.split("\n"), self.text.split("\n")).get_opcodes()
        return next(start + 1 for kind, start, *_ in steps if kind != "equal")

    @property
    def diff(self) -> str:
        """The lines removed and added. A change in several places, such as a move, has a line of context for each."""
        lines = self._diff_lines(context=0)
        return "\n".join(self._diff_lines(context=1) if any(line.startswith("@@") for line in lines) else lines)

    def _diff_lines(self, context: int) -> list[str]:
        lines = unified_diff(self.original.split("\n"), self.text.split("\n"), n=context, lineterm="")
        return list(lines)[3:]  # without the two file names and the first position


def make_mutants(path: Path, text: str) -> list[Mutant]:
    """In the order of their lines. `text` must be valid Python."""
    with warnings.catch_warnings(action="ignore"):  # the compiler's warnings about a mutant are of no use to anyone
        source = Source(text)
        changes = [change for node in _acting(source.tree) for slip in _SLIPS for change in slip(source, node)]
        seen, mutants = {None, _meaning(source.text)}, []
        for changed in map(source.changed, changes):
            if (meaning := _meaning(changed)) not in seen:
                seen.add(meaning)
                mutants.append(Mutant(path, source.text, changed))
    return sorted(mutants, key=lambda mutant: mutant.line)


def _meaning(text: str) -> str | None:
    """The same for two texts that differ only in layout, or in words for people. None if it does not compile."""
    try:
        compile(text, "<mutant>", "exec", dont_inherit=True)
    except SyntaxError:
        return None
    return ast.dump(_WithoutWords().generic_visit(ast.parse(text)))


class _WithoutWords(ast.NodeTransformer):
    def visit(self, node: ast.AST) -> ast.AST | None:
        return None if _is_for_people(node) else self.generic_visit(node)


def _acting(node: ast.AST) -> Iterator[ast.AST]:
    """This node and those below it, without annotations, output and the insides of f-strings."""
    if _is_for_people(node):
        return
    yield node
    annotations = getattr(node, "annotation", None), getattr(node, "returns", None)
    for child in () if isinstance(node, ast.JoinedStr) else ast.iter_child_nodes(node):
        if child not in annotations:
            yield from _acting(child)


def _is_for_people(node: ast.AST) -> bool:
    match node:
        case ast.Expr(ast.Constant()) | ast.If(ast.Compare(ast.Name("__name__"))):
            return True
        case ast.Expr(ast.Call(ast.Attribute(attr="__init__"), [ast.JoinedStr() | ast.Constant(str())])):
            return True  # an exception's message
        case ast.Expr(ast.Call(function)):
            return bool(_OUTPUT.fullmatch(ast.unparse(function)))
        case ast.If(ast.Name() | ast.Attribute() | ast.Compare(), body, orelse):
            return all(map(_is_for_people, body + orelse))
    return False
