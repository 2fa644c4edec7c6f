"""Lists what a learner may read of one Python file, for its translators."""

import ast
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from graders.authoring.messages import prose
from graders.authoring.messages.rewriting import rewrite
from graders.authoring.titles import is_test_file, title_of_check, title_of_test
from graders.model.source import read_source
from graders.report.phrases import as_template, counting
from graders.words.templates import Plural


class Message(NamedTuple):
    template: str | Plural  # Placeholders are in braces, and a brace that is text is doubled.
    line: int


def messages_in(path: Path) -> list[Message]:
    """In the order of the file, each at its first line. Raises UnreadableSource or SyntaxError."""
    tree = ast.parse(read_source(path), str(path))
    found = [message for node in ast.walk(tree) for message in _labels(node, is_test_file(path))]
    found += [Message(template.strip(), line) for template, line in rewrite(tree)]
    first: dict[str | Plural, Message] = {}
    for message in sorted(found, key=lambda each: each.line):
        first.setdefault(message.template, message)
    return list(first.values())


def _labels(node: ast.AST, has_tests: bool) -> Iterator[Message]:
    """Titles, marks and nouns. They hold no value, so a verdict keeps them as they are written."""
    match node:
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) if has_tests:
            if name.startswith("test"):
                yield Message(as_template(title_of_test(name, ast.get_docstring(node))), node.lineno)
        case ast.FunctionDef(name) if _is_check(node):
            yield Message(as_template(title_of_check(name, ast.get_docstring(node))), node.lineno)
        case ast.keyword("marks", ast.Dict(keys)):
            yield from (
                Message(as_template(str(key.value)), key.lineno) for key in keys if isinstance(key, ast.Constant)
            )
        case ast.Call() if noun := prose.counted_noun(node):
            yield Message(counting(noun), node.lineno)


def _is_check(function: ast.FunctionDef) -> bool:
    """An author may have a decorator of their own that applies `check`."""
    takes_a_run = [each.arg for each in function.args.args[:1]] == ["run"]
    return any(takes_a_run or prose.called(each) == "check" for each in function.decorator_list)
