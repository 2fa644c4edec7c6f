"""Tests that cannot work across the sandbox's edge, as far as their text shows it. Some would pass for any answer."""

import ast
from collections.abc import Iterator
from pathlib import Path

from course_app.authoring.lint import called_names
from course_app.course.problems import Problem
from graders.authoring.suites.suite import Suite, Test

_READS_SOURCE = (
    "The test {test} cannot work here: {name}() reads the code itself, which stays in the sandbox.",
    "Test what the code does instead.",
)
_STARTS_PROCESS = (
    "The test {test} cannot work here: {name}() runs a program outside the sandbox, where the learner's code is not.",
    "Import the code and call it.",
)
_STARTS_THREADS = (
    "The test {test} cannot work here: its threads from {name}() would call the learner's code one at a time, "
    "so it could find no race.",
    "Write a `@check` with `together(…)`, which tries each switch between threads.",
)
_MEASURES = (
    "The test {test} cannot work here: {name}() measures the test's process, and the learner's code runs in another.",
    "Test the results on a large input instead: the CPU limit ends slow code.",
)
_CANNOT_WORK = {
    name: words
    for words, names in {
        _READS_SOURCE: "inspect.getsource inspect.getsourcelines inspect.getsourcefile inspect.getfile inspect.stack "
        "inspect.currentframe inspect.getouterframes sys._getframe "
        "importlib.reload runpy.run_module runpy.run_path doctest.testmod",
        _STARTS_PROCESS: "subprocess.run subprocess.call subprocess.check_call subprocess.check_output "
        "subprocess.Popen os.system os.popen os.fork multiprocessing.Process multiprocessing.Pool "
        "concurrent.futures.ProcessPoolExecutor",
        _STARTS_THREADS: "threading.Thread concurrent.futures.ThreadPoolExecutor",
        _MEASURES: "time.process_time timeit.timeit timeit.repeat tracemalloc.start sys.getsizeof sys.getrefcount "
        "sys.settrace sys.setprofile",
    }.items()
    for name in names.split()
}


def lint_suite(folder: Path, suite: Suite) -> Iterator[tuple[Test, Problem]]:
    files = dict(suite.files)
    for file in suite.test_files:
        tree = ast.parse(files[file])
        functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)]
        calls = [(call.lineno, name) for call, name in called_names(tree) if name in _CANNOT_WORK]
        for line, test in {test.line: test for test in reversed(suite.tests) if test.file == file}.items():
            reached = _reached_from(line, functions)
            for place, name in calls:
                if any(each.lineno <= place <= (each.end_lineno or 0) for each in reached):
                    message, remedy = _CANNOT_WORK[name]
                    yield test, Problem(folder / file, place, message.format(test=test.name, name=name), remedy)


def _reached_from(
    line: int, functions: list[ast.FunctionDef | ast.AsyncFunctionDef]
) -> list[ast.FunctionDef | ast.AsyncFunctionDef]:
    """The test that begins at this line, and the file's helpers and fixtures that it names."""
    reached = [each for each in functions if line in [part.lineno for part in (each, *each.decorator_list)]]
    for function in reached:
        named = {getattr(node, field, None) for node in ast.walk(function) for field in ("id", "attr", "arg")}
        reached += [each for each in functions if each.name in named and each not in reached]
    return reached
