"""The fixtures that Retry Lab adds to every test file that grades an exercise."""

import asyncio
from collections.abc import Callable, Coroutine, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import pytest

from graders.authoring.record import Call, Run
from graders.authoring.violations import Violation
from graders.judge.fake_network import FakeNetwork
from graders.judge.objects.calls import fold, shown
from graders.judge.own_code import record_outcome
from graders.judge.tester.session import Session
from graders.model.defects import Misuse
from graders.model.errors import AuthorError
from graders.protocol import SECOND
from graders.steps import Scenario
from graders.wire.limits import LimitReached
from graders.wire.messages import Jump
from graders.wire.objects.peer import Halt
from graders.wire.values import pack, unpack


class SandboxNetwork(FakeNetwork):
    """The learner's code is on the simulator already, so this only has to reach the stage of the test under way."""

    def __init__(self, session: Session) -> None:
        super().__init__(session.submission.authored_path)
        self._session, self._seed = session, session.stage.seed

    @property
    def run(self) -> Run:
        return self._session.stage.run

    def serve(self, server: Scenario) -> None:
        with self._authors_errors():
            self._session.stage.serve(server)

    def allow(self, *names: str) -> None:
        with self._authors_errors():
            raise AuthorError(Misuse("not_in_sandbox", "allow()"))

    def play(self, *args: Any, **kwargs: Any) -> None:
        with self._authors_errors():
            super().play(*args, **kwargs)

    def _overlap(self, lanes: list[Callable[[], None]]) -> None:
        raise AuthorError(Misuse("not_in_sandbox", "together()"))

    def _begin_call(self, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> int:
        stage, now = self._session.stage, self._session.stage.clock.seconds
        args, kwargs = tuple(map(self._copy, args)), {key: self._copy(value) for key, value in kwargs.items()}
        number = 1 + sum(call.name == name for call in stage.run.calls)
        stage.run.calls.append(Call(name, number, args, kwargs, "", now, now))
        stage.processes.append(stage.process_for(len(stage.processes)))
        return len(stage.run.calls) - 1

    def _end_call(self, index: int, result: object, error: BaseException | None) -> None:
        """Every call into the learner's code since then becomes part of this one."""
        stage = self._session.stage
        if self._session.halted or index >= len(stage.run.calls):
            return
        result, call = self._copy(result), stage.run.calls[index]
        while len(stage.run.calls) > index + 1:
            fold(stage, stage.run.calls[-1])
        call.ended = stage.clock.seconds
        if error and (raised := self._session.learners_error(error)):
            call.outcome, call.error = "raised", raised
        else:
            record_outcome(call, result, error)

    def _begin_run(self, server: Scenario | None, seed: str, client: int) -> None:
        if self._session.halted:
            raise Halt
        self._session.begin_test(f"{self._seed} {seed}")
        self._session.stage.serve(server, copy=True)

    def _end_run(self) -> None:
        if isinstance(ending := self._session.halted, Violation):
            ending.run = self.run
            self._session.begin_test(self._seed)  # It ends this run alone, and the test may go on to the next.
            raise ending
        if ending:
            raise Halt

    def _finish(self, result: Any) -> Any:
        return asyncio.run(result) if isinstance(result, Coroutine) else result

    def _jump(self, seconds: float) -> None:
        self._session.stage.notices.append(Jump(round(seconds * SECOND)))

    def _copy(self, value: object) -> Any:
        """The record holds no live object."""
        with suppress(LimitReached, RecursionError):
            return unpack(pack(value, lambda part: shown(self._session, part)))
        return shown(self._session, value)

    @contextmanager
    def _authors_errors(self) -> Iterator[None]:
        """They must not count against the learner, as an exception in a test would."""
        try:
            yield
        except AuthorError as error:
            self._session.halted = self._session.halted or error
            raise Halt from None


def plugins(session: Session | None) -> Sequence[object]:
    """Pytest plugins that define fixtures. There is no session while tests are only listed, and no fixture runs."""

    class Fixtures:
        @pytest.fixture
        def fake_network(self) -> SandboxNetwork:
            assert session is not None
            return SandboxNetwork(session)

    return (Fixtures(),)
