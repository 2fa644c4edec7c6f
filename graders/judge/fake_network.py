"""What the `fake_network` fixture offers, in a test of one's own code and in a test file that grades an exercise."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Coroutine, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from graders import arguments
from graders.authoring.calls import ClockJump, Invocation, Pause, Plan, Together, call
from graders.authoring.checks import Case, Check, case, check
from graders.authoring.record import Run
from graders.authoring.violations import Violation
from graders.judge.own_code import OwnCode
from graders.judge.player import Player
from graders.model.defects import Misuse
from graders.model.errors import AuthorError
from graders.rules.survey import Rule, Survey
from graders.steps import Entry, Scenario, reply
from graders.steps.base import is_entry

Function = Callable[..., Any]
SUCCESS = reply(json={})


class _OwnPlayer(Player):
    def __init__(self, check: Check, path: Path, record: Callable[[Case, str, int], Run]) -> None:
        super().__init__(OwnCode(path), check)
        self.record = record

    def _record(self, case: Case, seed: str, before: int, client: int, preemption: object = None) -> Run:
        return self.record(case, f"{seed} {client}", before + client)


class FakeNetwork(ABC):
    def __init__(self, path: Path) -> None:
        self.path = path
        self.findings: dict[Rule, Violation] = {}  # of the latest broken_rules(), for the report of a failed test
        self._built: Any = None  # what the function last returned, for the methods called after it
        self._raised: Exception | None = None

    @property
    @abstractmethod
    def run(self) -> Run:
        """The record of the test so far."""

    @abstractmethod
    def serve(self, server: Scenario) -> None:
        """From now on the fake server plays this. It takes what a check's `server=` takes."""

    def call(self, function: Function, /, *args: Any, **kwargs: Any) -> Any:
        """Calls the function, and records that as one call, with its attempts and its result or error."""
        index = self._begin_call(getattr(function, "__name__", "call"), args, kwargs)
        with self._during(index):
            result = function(*args, **kwargs)
        if isinstance(result, Coroutine):
            return self._awaited(index, result)
        self._end_call(index, result, None)
        return result

    def play(
        self, function: Function, cases: Iterable[Case], judge: Callable[..., object], *, clients: int = 1
    ) -> None:
        """Plays each case with the function as its entry point, and fails with the shortest that `judge` rejects."""
        _OwnPlayer(check(cases=cases, clients=clients)(judge), self.path, partial(self._record, function)).play_all()

    def broken_rules(self, function: Function, *, success: Entry = SUCCESS, timeout: float | None = None) -> list[Rule]:
        """Calls the function against every fault on every attempt, and names the rules that it breaks."""
        arguments.require(is_entry(success), "success", success, "a step or a function from request to step")
        if timeout is not None:
            arguments.seconds("timeout", timeout)

        def record(script: list[Entry], seed: int) -> Run:
            return self._record(function, case(server=script, calls=call()), str(seed), seed)

        healthy = record([success], 0)
        if self._raised:  # The function does not accept `success`, so nothing could be learned from a fault.
            raise self._raised
        self.findings = Survey(record, success, timeout).findings(healthy)
        return list(self.findings)

    @abstractmethod
    def _begin_call(self, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> int: ...

    @abstractmethod
    def _end_call(self, index: int, result: object, error: BaseException | None) -> None: ...

    @abstractmethod
    def _begin_run(self, server: Scenario | None, seed: str, client: int) -> None: ...

    @abstractmethod
    def _end_run(self) -> None:
        """Raises what kept the run from coming to its end, if anything did."""

    @abstractmethod
    def _finish(self, result: Any) -> Any:
        """Runs a coroutine to its end."""

    @abstractmethod
    def _jump(self, seconds: float) -> None: ...

    @contextmanager
    def _during(self, index: int) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            self._end_call(index, None, error)
            raise

    async def _awaited(self, index: int, coroutine: Coroutine[Any, Any, Any]) -> Any:
        with self._during(index):
            result = await coroutine
        self._end_call(index, result, None)
        return result

    @abstractmethod
    def _overlap(self, lanes: list[Callable[[], None]]) -> None: ...

    def _record(self, function: Function, case: Case, seed: str, client: int) -> Run:
        self._begin_run(case.server, seed, client)
        try:
            self._perform(function, case.calls or [])
        finally:
            self._end_run()
        return self.run

    def _perform(self, function: Function, plan: Plan) -> None:
        match plan:
            case Invocation(kind="entry"):
                self._built = self._invoke(function, plan)
            case Invocation(kind="method"):
                self._invoke(getattr(self._built, plan.name), plan)
            case Pause():
                time.sleep(plan.seconds)
            case ClockJump():
                self._jump(plan.seconds)
            case Together():
                self._overlap([partial(self._perform, function, lane) for lane in plan.lanes])
            case list() | tuple():
                for move in plan:
                    self._perform(function, move)
            case _:
                raise AuthorError(Misuse("bad_move", repr(plan), path=str(self.path)))

    def _invoke(self, function: Function, invocation: Invocation) -> Any:
        def to_its_end(*args: Any, **kwargs: Any) -> Any:
            return self._finish(function(*args, **kwargs))

        to_its_end.__name__, self._raised = getattr(function, "__name__", "call"), None
        try:
            return self.call(to_its_end, *invocation.args, **invocation.kwargs)
        except Exception as error:
            self._raised = error
            return None
