"""An answer's syntax tree tied to its text, so that a change leaves the rest as its author wrote it."""

import ast
import re
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

Located = ast.expr | ast.stmt | ast.keyword


class Span(NamedTuple):
    start: int
    end: int


Change = dict[Span, str]  # the text that replaces each span


class Source:
    def __init__(self, text: str) -> None:
        self.text = text if text.endswith("\n") else f"{text}\n"
        self.tree = ast.parse(self.text)
        self.parents = {child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)}
        self._lines = self.text.split("\n")
        self._line_starts = [0, *accumulate(len(line) + 1 for line in self._lines)]

    def __getitem__(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def changed(self, change: Change) -> str:
        text = self.text
        for span, replacement in sorted(change.items(), reverse=True):
            text = text[: span.start] + replacement + text[span.end :]
        return text

    def ancestors(self, node: ast.AST) -> list[ast.AST]:
        """The nearest comes first."""
        return [parent, *self.ancestors(parent)] if (parent := self.parents.get(node)) else []

    def span(self, node: Located) -> Span:
        assert node.end_lineno is not None and node.end_col_offset is not None
        return Span(self._offset(node.lineno, node.col_offset), self._offset(node.end_lineno, node.end_col_offset))

    def operand_span(self, node: Located) -> Span:
        """With the parentheses around it, which the syntax tree leaves out."""
        start, end = self.span(node)
        while (before := self.text[:start].rstrip()).endswith("(") and (after := re.match(r"\s*\)", self.text[end:])):
            start, end = len(before) - 1, end + after.end()
        return Span(start, end)

    def line_span(self, node: ast.stmt) -> Span:
        return Span(self._line_starts[node.lineno - 1], self._line_starts[node.end_lineno or node.lineno])

    def written(self, node: Located) -> str:
        return self[self.operand_span(node)]

    def replace(self, node: Located, text: str) -> Change:
        return {self.span(node): text}

    def replace_between(self, left: Located, right: Located, old: str, new: str) -> Change:
        """Replace an operator or a keyword, which has no position of its own in the syntax tree."""
        gap = Span(self.span(left).end, self.span(right).start)
        return {gap: re.sub(rf"(#.*)|{re.escape(old)}", lambda found: found[1] or new, self[gap])}

    def drop(self, member: Located, members: Sequence[Located]) -> Change:
        """Remove one of several, with the comma or operator that joins it to its neighbour."""
        if len(members) == 1:
            start, end = self.span(member)
            comma = re.match(r"\s*,", self.text[end:])
            return {Span(start, end + comma.end() if comma else end): ""}
        index, own = members.index(member), self.operand_span(member)
        if index == 0:
            return {Span(own.start, self.operand_span(members[1]).start): ""}
        return {Span(self.operand_span(members[index - 1]).end, own.end): ""}

    def _offset(self, line: int, utf8_column: int) -> int:
        return self._line_starts[line - 1] + len(self._lines[line - 1].encode()[:utf8_column].decode())
