"""Keeps the templates of a test file's own messages, which pytest and unittest put inside words of theirs."""

import ast
import unittest
from collections import deque
from importlib.machinery import SourceFileLoader
from importlib.util import decode_source
from typing import Any

from _pytest.assertion import rewrite as assertions

from graders.authoring.messages.recording import is_recorded, join
from graders.authoring.messages.rewriting import compile_recording, rewrite

_latest: deque[object] = deque(maxlen=1)  # the message of the latest assertion that failed


def record_messages_in(folder: str) -> None:
    """Pytest compiles the test files, and Python their helpers."""
    rewrite_asserts, source_to_code = assertions.rewrite_asserts, SourceFileLoader.source_to_code
    for_pytest, for_unittest = assertions._format_assertmsg, unittest.TestCase._formatMessage

    def rewrite_tests(tree: ast.Module, *details: Any) -> None:
        rewrite(tree)
        rewrite_asserts(tree, *details)

    def compile_helper(loader: Any, data: Any, path: Any, *details: Any, **options: Any) -> Any:
        if str(path).startswith(f"{folder}/"):
            return compile_recording(str(path), decode_source(data))
        return source_to_code(loader, data, path, *details, **options)

    vars(assertions).update(rewrite_asserts=rewrite_tests, _format_assertmsg=lambda text: for_pytest(_noted(text)))
    SourceFileLoader.source_to_code = compile_helper  # type: ignore[method-assign, assignment]
    unittest.TestCase._formatMessage = lambda test, text, usual: for_unittest(test, _noted(text), usual)  # type: ignore[method-assign, assignment]


def _noted(message: Any) -> Any:
    _latest.append(message)
    return message


def with_authors_message(report: str, error: BaseException) -> str:
    """The same text, now made from the author's message and from what the framework has put around it."""
    for message in (*error.args[:1], getattr(error, "msg", None), *_latest):
        if type(message) is str and is_recorded(message):
            if report.startswith(message):
                return join("", (message, report.removeprefix(message)))
            if report.endswith(message):
                return join("", (report.removesuffix(message), message))
    return report
