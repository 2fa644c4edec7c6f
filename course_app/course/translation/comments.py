"""Translates the comments and docstrings of code. Every line keeps its number, and all else stays as it is."""

import ast
import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from pygments.token import Comment, is_token_subtype

from course_app.course.highlighting import lexer_for
from course_app.course.scripts import unwrapped
from course_app.course.translation.markup import verify_code
from course_app.course.translation.translator import BrokenTranslation, Passage, Translator, has_words
from course_app.course.translation.wrapping import wrap_into

_COMMENTED_LANGUAGES = ("Python", "Go", "SQL")
_MARKER = re.compile(r"#+:?|//+|--+")
_FOR_A_TOOL = re.compile(r"#!|#.*coding[:=]|#\s*(noqa|type:|fmt:|pragma|ruff:|pylint:)|//(\w+:\S|line | ?\+build)")
_BLOCK = re.compile(r"""(?:[rRuU]?("{3}|'{3})|/\*+)(.*?)(?:\1|\*/)""", re.DOTALL)
_LINE_OF_BLOCK = re.compile(r"^[ \t]*(?:\*(?!\S)[ \t]*)?(\S.*?)[ \t]*$", re.MULTILINE)
_LIST_ITEM = re.compile(r"([-*]|\d+[.)])\s")
_READS_DOCSTRINGS = re.compile(r"__doc__|getdoc|doctest|\bhelp\(")


class _Line(NamedTuple):
    """The words on one line of a comment."""

    start: int
    end: int
    closer: str = ""  # what ends the docstring or block comment that it is in


def translate_comments(code: str, language: str, translator: Translator) -> str:
    if lexer_for(language).name not in _COMMENTED_LANGUAGES:
        return code
    pieces, position = [], 0
    for run in _runs(code, sorted([*_comment_lines(code, language), *_docstring_lines(code, language)])):
        text = unwrapped("\n".join(code[line.start : line.end] for line in run))
        if has_words(text) and not text.startswith(">>>"):
            passage = Passage(text, "comment in code", "code")
            lines = translator.translate(passage, partial(_fitted, code, run, text))
            for line, words in zip(run, lines, strict=True) if lines else ():
                before = code[position : line.start]
                pieces += [before if words else before.rstrip(" \t"), words]
                position = line.end
    return "".join(pieces) + code[position:]


def _fitted(code: str, run: list[_Line], original: str, translation: str) -> list[str]:
    closer = run[0].closer
    lines = wrap_into(unwrapped(translation), len(run))
    if closer and closer in translation:
        raise BrokenTranslation(f"This translation has {closer}, which would end the comment.", "Remove it.")
    if closer and not set(re.findall(r"\\.?", translation)) <= set(re.findall(r"\\.?", original)):
        raise BrokenTranslation("This translation adds a backslash, which could change the code.", "Remove it.")
    verify_code(original, unwrapped(translation))
    if closer and lines[-1].endswith(closer[0]) and code.startswith(closer, run[-1].end):
        lines[-1] += " "
    # Directly after its marker, a comment could be taken for an instruction to a tool.
    return [
        f" {words}" if words and not closer and not code[line.start - 1].isspace() else words
        for line, words in zip(run, lines, strict=True)
    ]


def _runs(code: str, lines: list[_Line]) -> list[list[_Line]]:
    """A run is a paragraph: lines that follow each other, with no code between or before them."""
    runs: list[list[_Line]] = []
    for line in lines:
        if runs and _continues(code, runs[-1][-1], line):
            runs[-1].append(line)
        else:
            runs.append([line])
    return runs


def _continues(code: str, last: _Line, line: _Line) -> bool:
    between, before_last = code[last.end : line.start], code[code.rfind("\n", 0, last.start) + 1 : last.start]
    if between.count("\n") != 1 or line.closer != last.closer or _LIST_ITEM.match(code, line.start):
        return False
    before = between.partition("\n")[2]
    if line.closer:
        return not between.strip(" \t\n*") and (before == before_last or bool(before_last.strip(" \t*")))
    return before == before_last and _MARKER.fullmatch(before.strip()) is not None


def _comment_lines(code: str, language: str) -> Iterator[_Line]:
    for start, kind, text in lexer_for(language).get_tokens_unprocessed(code):
        if not is_token_subtype(kind, Comment) or _FOR_A_TOOL.match(text):
            continue
        if marker := _MARKER.match(text):
            if words := text[marker.end() :].strip():
                first = start + text.index(words, marker.end())
                yield _Line(first, first + len(words))
        else:
            yield from _block_lines(code, start, start + len(text))


def _docstring_lines(code: str, language: str) -> Iterator[_Line]:
    """A lexer cannot tell a docstring from another string that begins a line, such as a query."""
    if lexer_for(language).name != "Python" or _READS_DOCSTRINGS.search(code) or not re.search("\"{3}|'{3}", code):
        return
    try:
        tree = ast.parse(code)
    except (SyntaxError, ValueError):  # It is a fragment.
        return
    lines = code.split("\n")

    def position(number: int, column_in_bytes: int) -> int:
        return sum(len(line) + 1 for line in lines[: number - 1]) + len(
            lines[number - 1].encode()[:column_in_bytes].decode()
        )

    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef) and ast.get_docstring(
            node
        ):
            text = node.body[0]
            start, end = (
                position(text.lineno, text.col_offset),
                position(text.end_lineno or 0, text.end_col_offset or 0),
            )
            yield from _block_lines(code, start, end)


def _block_lines(code: str, start: int, end: int) -> Iterator[_Line]:
    if (block := _BLOCK.fullmatch(code, start, end)) and (closer := block[1] or "*/") not in block[2]:
        for line in _LINE_OF_BLOCK.finditer(block[2]):
            if line[1] != "*" and not line[1].endswith("\\"):
                yield _Line(block.start(2) + line.start(1), block.start(2) + line.end(1), closer)
