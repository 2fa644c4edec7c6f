"""Lists an exercise's tests. They import the author's own answer here, and none of them runs."""

import inspect
import re
import sys
from collections import Counter
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

from graders.authoring.authored import time_limit
from graders.authoring.suites.messages import Job, Listing, Report
from graders.authoring.suites.suite import MOST_TESTS, Test
from graders.authoring.titles import NAME_CHARACTERS, title_of_test
from graders.judge.tester import failures, fixtures
from graders.judge.tester.running import Pytest
from graders.model.defects import Misuse
from graders.model.errors import AuthorError
from graders.model.text import printable
from graders.wire.modules import Importer, compile_source

_PARAMETER_CHARACTERS = 60
_NEVER_COUNTS = ("__unittest_skip__", "__unittest_expecting_failure__")


def list_tests(run: Pytest, job: Job) -> Listing | Report:
    try:
        with time_limit():
            modules = _import_answer(job)
            items = run.collect(Path(job.folder), job.suite, fixtures.plugins(None))
        tests = _described(job, {key: item for key, item in items.items() if _counts(item)})
    except BaseException as error:
        return Report(defect=failures.authors_defect(job, error))
    exported = tuple((module.__name__, _exported(module)) for module in modules)
    return Listing(tuple(sorted(tests, key=lambda test: test.hidden)), exported)


def _import_answer(job: Job) -> list[ModuleType]:
    module = sys.modules[job.suite.module] = ModuleType(job.suite.module)
    importer = Importer(job.provided)
    provided = [importer.load(each.name) for each in job.provided]
    vars(module).update(importer.globals, __file__=job.source_path)
    exec(compile_source(job.source_path, job.source), vars(module))
    return [module, *provided]


def _exported(module: ModuleType) -> tuple[str, ...]:
    """Were `import *` to bring any name, the learner's code could replace `sorted` or `pytest` in the test file."""
    return tuple(
        name
        for name, value in vars(module).items()
        if not name.startswith("_")
        and not inspect.ismodule(value)
        and not (callable(value) and getattr(value, "__module__", None) != module.__name__)
    )


def _counts(item: Any) -> bool:
    """A test that is skipped or expected to fail says nothing about an answer."""
    if any(getattr(owner, mark, False) for owner in (item.obj, item.cls) for mark in _NEVER_COUNTS):
        return False
    conditional = [*item.iter_markers("skipif"), *item.iter_markers("xfail")]
    applies = any(all(mark.args[:1]) and mark.kwargs.get("condition", True) for mark in conditional)
    return not applies and not item.get_closest_marker("skip")


def _described(job: Job, items: dict[str, Any]) -> list[Test]:
    if len(items) > MOST_TESTS:
        raise AuthorError(Misuse("too_many_tests", f"{MOST_TESTS:,}", path=f"{job.home}/{job.suite.test_files[0]}"))
    functions = Counter(items[key].originalname for key in items if key.endswith(" 1"))
    taken: Counter[str] = Counter()
    tests = []
    for key, item in items.items():
        file, line = item.path.name, (item.location[1] or 0) + 1
        place: dict[str, Any] = {"path": f"{job.home}/{file}", "line": line}
        _verify(item, place)
        hidden = item.get_closest_marker("hidden") is not None
        parameters = ""
        if hasattr(item, "callspec"):  # A hidden test's values must not show in its name.
            parameters = key.rpartition(" ")[2] if hidden else printable(item.callspec.id, _PARAMETER_CHARACTERS)
        name = printable(item.originalname, NAME_CHARACTERS)
        if functions[item.originalname] > 1:
            name = f"{item.cls.__name__ if item.cls else item.path.stem}.{name}"
        name = re.sub(r"\s", "_", f"{name}[{parameters}]" if hasattr(item, "callspec") else name)
        taken[name] += 1
        name += f"-{taken[name]}" if taken[name] > 1 else ""
        title = title_of_test(item.originalname, inspect.getdoc(item.obj))
        weight, see = _marked(item, "weight", 1, place), _marked(item, "see", "", place)
        tests.append(Test(key, name, title, file, line, hidden, weight, see, parameters))
    return tests


def _marked(item: pytest.Item, name: str, default: Any, place: dict[str, Any]) -> Any:
    if (mark := item.get_closest_marker(name)) is None:
        return default
    match [*mark.args, *mark.kwargs.values()]:
        case [value] if type(value) is type(default) and not (isinstance(value, int) and value < 0):
            return value
    raise AuthorError(Misuse("bad_marker", name, **place))


def _verify(item: Any, place: dict[str, Any]) -> None:
    """Refuses a test that would pass without running."""
    awaits_its_tests = type(item).__name__ == "Function" or hasattr(item.cls, "asyncSetUp")
    is_never_awaited = inspect.iscoroutinefunction(item.obj) and not awaits_its_tests
    if is_never_awaited or inspect.isgeneratorfunction(item.obj) or inspect.isasyncgenfunction(item.obj):
        raise AuthorError(Misuse("test_never_runs", item.originalname, **place))
