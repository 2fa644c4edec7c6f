"""Drives pytest: collects the tests, and runs one at a time. A test passes only if all three of its phases reported."""

import asyncio
import importlib
import inspect
import os
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pytest
from _pytest._io.saferepr import saferepr_unlimited
from _pytest.runner import runtestprotocol

from graders.authoring.suites.suite import Suite

_UNUSED_PLUGINS = (
    "cacheprovider doctest faulthandler junitxml pastebin setuponly setupplan stepwise threadexception "
    "unraisableexception warnings"
)
_OPTIONS = [
    *(f"-pno:{name}" for name in _UNUSED_PLUGINS.split()),
    *("-c", os.devnull, "--noconftest", "--capture=no", "--no-header", "--no-summary"),
    # Otherwise pytest cuts a value in the middle, where a part of an address would differ between runs.
    *("-o", "verbosity_assertions=2"),
]


class CaughtError(NamedTuple):
    error: BaseException
    subtest: str | None = None


class Pytest:
    """A pytest plugin that takes over the session."""

    def __init__(self, work: Callable[["Pytest"], object]) -> None:
        self._work = work
        self._caught: list[CaughtError] = []
        self._phases: set[str] = set()
        self.escaped: BaseException | None = None

    def collect(self, folder: Path, suite: Suite, plugins: Sequence[object] = ()) -> dict[str, pytest.Function]:
        """By a key that is the same whatever the values of the parameters. Raises what an import raised."""
        self._caught = []
        sys.path.insert(0, str(folder))
        for plugin in plugins:
            self._session.config.pluginmanager.register(plugin)
        if (folder / "conftest.py").is_file():
            self._session.config.pluginmanager.register(importlib.import_module("conftest"), "conftest")
        for name in suite.test_files:
            importlib.import_module(Path(name).stem)
        items = self._session.perform_collect([str(folder / name) for name in suite.test_files])
        if self._caught:
            raise self._caught[0].error
        seen: Counter[str] = Counter()
        found = {}
        for item in items:
            assert isinstance(item, pytest.Function)
            owners = [node.name for node in item.listchain() if isinstance(node, pytest.Module | pytest.Class)]
            seen[function := "::".join([*owners, item.originalname])] += 1
            found[f"{function} {seen[function]}"] = item
        return found

    def stop_capturing_logs(self) -> None:
        """Setting up `caplog` for each phase takes a tenth of a short test's time, whether or not it is used."""
        self._session.config.pluginmanager.unregister(name="logging-plugin")

    def play(self, item: pytest.Item, following: pytest.Item | None) -> CaughtError | None:
        """The first thing that went wrong. Fixtures that the following test needs are kept."""
        self._caught, self._phases = [], set()
        try:
            item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
        except BaseException as error:
            self._caught.append(CaughtError(error))
        if not self._caught and self._phases != {"setup", "call", "teardown"}:
            return CaughtError(pytest.skip.Exception(""))
        return next(iter(self._caught), None)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> bool:
        self._session = session
        # Pytest would work out at every step which folders' conftest.py files apply. Here there is one at most.
        vars(session)["gethookproxy"] = lambda path: session.config.hook
        session.config.rootpath.rmdir()  # It has served its purpose, and this process may be killed.
        try:
            self._work(self)
        except BaseException as error:
            self.escaped = error
        session.items = []
        return True

    def pytest_exception_interact(self, call: pytest.CallInfo[Any]) -> None:
        if call.when == "collect" and call.excinfo:
            self._caught.append(CaughtError(call.excinfo.value))

    def pytest_runtest_protocol(self, item: pytest.Item, nextitem: pytest.Item | None) -> bool:
        runtestprotocol(item, log=False, nextitem=nextitem)
        return True

    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[Any]) -> pytest.TestReport:
        """Takes the place of pytest's own, which spends most of a failing run on tracebacks that nobody reads."""
        self._phases.add(call.when)
        if call.excinfo:
            self._caught.append(CaughtError(call.excinfo.value))
        outcome: Any = "failed" if call.excinfo else "passed"
        return pytest.TestReport(item.nodeid, (item.nodeid, None, item.name), {}, outcome, None, call.when)  # type: ignore[arg-type]

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """Only subtests are logged."""
        if report.failed and self._caught and (context := getattr(report, "context", None)):
            parts = [*filter(None, [context.msg]), *(f"{name}={value}" for name, value in context.kwargs.items())]
            self._caught[-1] = self._caught[-1]._replace(subtest=", ".join(parts) or None)

    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> bool:
        returned = pyfuncitem.obj(**{name: pyfuncitem.funcargs[name] for name in pyfuncitem._fixtureinfo.argnames})
        if inspect.iscoroutine(returned):
            returned = asyncio.run(returned)
        if returned is False:  # as from `return result == 3`
            raise AssertionError
        return True


def with_pytest(work: Callable[[Pytest], object]) -> None:
    """Does the work inside a session. Setting one up takes longer than most test files do, so testers share one."""
    driver = Pytest(work)
    saferepr_unlimited.__defaults__ = (False,)  # Otherwise whole values have every letter outside ASCII escaped.
    # The root is an empty folder beside those of the runs, so that pytest looks at nothing above them.
    root = str(Path(tempfile.mkdtemp(prefix="retrylab-tests-")).resolve())
    pytest.main([*_OPTIONS, "--rootdir", root, "--confcutdir", root, root], [driver])
    if driver.escaped:
        raise driver.escaped
