"""Slips in the SQL that a string holds."""

import ast
import re
from collections.abc import Iterator

from course_app.authoring.mutants.source import Change, Source, Span

_STATEMENT = re.compile(
    r"\s*(SELECT\b.*\bFROM|(INSERT|REPLACE)\b.*\bINTO|UPDATE\b.*\bSET|DELETE\s+FROM|CREATE\b.*\b(TABLE|INDEX)|BEGIN)\b",
    re.IGNORECASE | re.DOTALL,
)
_VALUE = r"(?:\?\d*|:\w+|'[^']*'|[\w.]+\b(?!\s*\())"
_SUM = rf"{_VALUE}(?:\s*[-+]\s*{_VALUE})*"
_CONDITION = rf"{_SUM}(?:\s*(?:[<>!=]=?|<>)\s*{_SUM}|\s+IS\s+(?:NOT\s+)?{_VALUE}|\s+(?:NOT\s+)?IN\s*\([^()]*\))"
_ORDERING = r"[\w.]+(?:\s+(?:ASC|DESC))?"

_SLIPS = [
    # A condition is made powerless and not removed, so that the statement still takes as many parameters.
    (rf"\b(WHERE|AND)(\s+)({_CONDITION})", r"\1\2(\3 OR TRUE)"),
    (rf"\b(OR\s+)({_CONDITION})", r"\1(\2 AND FALSE)"),
    (r"([<>])=", r"\1"),
    (r"(?<![<>-])([<>])(?![=>])", r"\1="),
    (r"\b((?:WHERE|AND)\s+\w*(?:email|name|key|token))\s*=", r"\1 LIKE"),
    (r"\s*[-+]\s*1\b", ""),
    (r"=\s*\w+\s*[-+]\s*\?", "= ?"),
    (rf"\s+ORDER\s+BY\s+{_ORDERING}(?:\s*,\s*{_ORDERING})*", ""),
    (r"\s+(DESC|DISTINCT|UNIQUE|IMMEDIATE|EXCLUSIVE|COLLATE\s+\w+|IF\s+NOT\s+EXISTS)\b", ""),
    (r"\s+ON\s+CONFLICT\s*(\([^()]*\))?\s*DO\s+NOTHING", ""),
    (r"\bINSERT(\s+INTO\b.*?)\s+ON\s+CONFLICT\s*(\([^()]*\))?\s*DO\s+NOTHING", r"INSERT OR REPLACE\1"),
    (r"\s+OR\s+(IGNORE|REPLACE)\b", ""),
    (r"\bOR\s+IGNORE\b", "OR REPLACE"),
    (r"\bMAX\(", "MIN("),
    (r"\bMIN\(", "MAX("),
]


def clauses(source: Source, node: ast.AST) -> Iterator[Change]:
    match node:
        case ast.Constant(str(text)) | ast.JoinedStr([ast.Constant(str(text)), *_]) if _STATEMENT.match(text):
            span = source.span(node)
            for pattern, replacement in _SLIPS:
                for found in re.finditer(pattern, source[span], re.IGNORECASE | re.DOTALL):
                    yield {Span(span.start + found.start(), span.start + found.end()): found.expand(replacement)}
