"""Turns what a test raised into a failure for the learner, or a defect for the author."""

import ast
import difflib
import re
import textwrap
import traceback
import unittest
from contextlib import suppress
from functools import cache
from importlib.util import decode_source
from pathlib import Path
from typing import Any

import pytest

from graders.authoring import authored
from graders.authoring.record import Error
from graders.authoring.suites.messages import Job
from graders.authoring.violations import Violation
from graders.judge.objects.calls import MOCK_ID
from graders.judge.tester.messages import with_authors_message
from graders.judge.tester.running import CaughtError
from graders.judge.tester.session import Session
from graders.model.defects import AnyDefect, Crashed, Hung, Misuse
from graders.model.errors import AuthorError
from graders.model.failures import Failure
from graders.model.failures.endings import MissingFunction
from graders.model.failures.tests import FailedTest, RaisedInTest, SkippedItself
from graders.model.text import ADDRESS, printable
from graders.wire.objects.peer import Halt

_STATEMENT_CHARACTERS, _MESSAGE_CHARACTERS, _LINE_CHARACTERS = 500, 1100, 400
_MOST_LINES_TO_COMPARE, _MOST_CHARACTERS_TO_COMPARE = 100, 5000
# Pytest has by then said which items differ. It adds this only because it is asked for whole values.
_FULL_DIFF = re.compile(r"\n  Full diff:.*(\n  .*)*")
_SKIPS = (pytest.skip.Exception, pytest.xfail.Exception, unittest.SkipTest)


def adjust_unittest() -> None:
    ndiff, assert_sets_equal = difflib.ndiff, unittest.TestCase.assertSetEqual

    def short_diff(first: Any, second: Any, *options: Any) -> Any:
        """Its time grows with the cube of the length, so a long wrong answer would reach the CPU limit instead."""
        lines = [*first, *second]
        is_short = len(lines) <= _MOST_LINES_TO_COMPARE and sum(map(len, lines)) <= _MOST_CHARACTERS_TO_COMPARE
        return ndiff(first, second, *options) if is_short else iter(())

    def sets_equal(test: Any, set1: Any, set2: Any, msg: Any = None) -> None:
        """The stock method shows each set to the other's `difference`, which would show the learner the answer."""
        copied = [set(each) if hasattr(each, "difference") else each for each in (set1, set2)]
        assert_sets_equal(test, copied[0], copied[1], msg)

    vars(difflib)["ndiff"] = short_diff
    unittest.TestCase.assertSetEqual = sets_equal  # type: ignore[method-assign, assignment]


def authors_defect(job: Job, error: BaseException) -> AnyDefect:
    if isinstance(error, AuthorError):
        return error.defect
    places = _places(error, job.folder, job.source_path)
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno or 1))
    file, line = places[-1] if places else (f"{job.folder}/{job.suite.test_files[0]}", 1)
    path = file.replace(job.folder, job.home)
    if isinstance(error, authored.Overdue):
        return Hung(authored.HANG_SECONDS, path=path, line=line)
    if isinstance(error, ModuleNotFoundError) and file != job.source_path:
        return Misuse("unknown_module", str(error.name), path=path, line=line)
    text = error.msg if isinstance(error, SyntaxError) else str(error)
    return Crashed(type(error).__name__, text.replace(job.folder, job.home), path=path, line=line)


def failure_of(session: Session, caught: CaughtError, uses_files: bool = False) -> tuple[Failure, Error | None]:
    """With the learner's exception, if that is what ended the test."""
    error, folder = caught.error, session.job.folder
    if isinstance(error, pytest.FixtureLookupError):
        raise AuthorError(Misuse("unknown_fixture", str(error.argname)))
    if isinstance(error, Violation):  # from a shared rule
        return error.failure, None
    if isinstance(error, _SKIPS):
        return SkippedItself(str(error) or None), None
    if session.missing and (error is session.missing[1] or type(error) is ImportError):
        return MissingFunction(session.missing[0], session.defined_names()), None
    if not session.obstacle and (uses_files or isinstance(error, FileNotFoundError | PermissionError)):
        session.obstacle = "files", ""
    obstacle, subject = session.obstacle or (None, None)
    statement = next((_statement(*place) for place in reversed(_places(error, folder))), None)
    if raised := session.learners_error(error):
        return RaisedInTest(statement, caught.subtest, obstacle, subject), raised
    text = ""
    with suppress(Exception, Halt):  # It may hold a stand-in, whose text comes from the learner's code.
        text = _FULL_DIFF.sub("", MOCK_ID.sub("", str(error))).replace(folder, ".").replace("\n  \n", "\n").strip()
    if not isinstance(error, AssertionError | pytest.fail.Exception):
        text = f"{type(error).__name__}: {text}"
    message = with_authors_message(_shortened(text), error)
    return FailedTest(statement, message or None, caught.subtest, obstacle, subject), None


def _shortened(message: str) -> str:
    """A long value must leave room for what it was compared with, and for the line that says where they differ."""
    half = _LINE_CHARACTERS // 2
    lines = ADDRESS.sub("0x…", message).split("\n")
    kept = (line if len(line) <= _LINE_CHARACTERS else f"{line[:half]} … {line[-half:]}" for line in lines)
    return printable("\n".join(kept), _MESSAGE_CHARACTERS)


def _places(error: BaseException, folder: str, answer: str = "") -> list[tuple[str, int]]:
    """The lines of the author's files on the way to an exception, outermost first."""
    places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    return [(file, line) for file, line in places if line and (file.startswith(f"{folder}/") or file == answer)]


@cache
def _statements(file: str) -> tuple[list[str], list[ast.stmt]]:
    source = decode_source(Path(file).read_bytes())
    return source.split("\n"), [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.stmt)]


def _statement(file: str, line: int) -> str | None:
    """The innermost statement that covers this line. Of a loop or an `if`, only its first line."""
    lines, statements = _statements(file)
    if not (around := [node for node in statements if node.lineno <= line <= (node.end_lineno or 0)]):
        return None
    node = around[-1]
    is_block = hasattr(node, "body") and not isinstance(node, ast.With)
    text = "\n".join(lines[line - 1 : line] if is_block else lines[node.lineno - 1 : node.end_lineno])
    return printable(textwrap.dedent(text), _STATEMENT_CHARACTERS)
