"""Live objects in a `@check`: functions among a call's arguments, and generators or functions in its result."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from graders.authoring.authored import authored
from graders.authoring.violations import Violation
from graders.model.defects import Misuse
from graders.model.errors import AuthorError
from graders.model.failures.results import UnexpectedException
from graders.wire.limits import LimitReached
from graders.wire.objects.peer import Busy, Halt
from graders.wire.values import Instance

if TYPE_CHECKING:
    from graders.judge.objects.exchange import Exchange


class LiveInstance(Instance):
    """A snapshot of an iterator or a function, which can also be iterated or called as the original would be."""

    def __init__(self, snapshot: object, exchange: "Exchange", stand_in: Any) -> None:
        if type(snapshot) is not Instance:
            raise LimitReached("garbage")
        super().__init__(snapshot.types, snapshot.text, snapshot.fields)
        self._exchange, self._stand_in = exchange, stand_in

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._stand_in(*args, **kwargs)

    def __iter__(self) -> Iterator[Any]:
        return self if self._is_asynchronous else iter(self._stand_in)

    def __next__(self) -> Any:
        if not self._is_asynchronous:
            return next(self._stand_in)
        try:
            return self._exchange.ask("await", self._stand_in.__anext__())
        except StopAsyncIteration:
            raise StopIteration from None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stand_in, name) if name in ("send", "throw", "close") else super().__getattr__(name)

    @property
    def _is_asynchronous(self) -> bool:
        return hasattr(self._stand_in, "__anext__")


def judge_with_live_objects(exchange: "Exchange", function: Callable[[], object]) -> object:
    """Calls a check's function. What goes wrong in the learner's code meanwhile is not the author's error."""
    stage = exchange.stage
    # In a race, a caller's process ends with its call, so its objects can no longer be asked anything.
    exchange.is_busy |= stage.check.shares_state
    try:
        with authored(path := stage.submission.authored_path, judging=True):
            return _blaming_the_learner(exchange, function, str(path))
    except Halt:
        assert exchange.halted is not None
        raise exchange.halted from None


def _blaming_the_learner(exchange: "Exchange", function: Callable[[], object], path: str) -> object:
    try:
        return function()
    except Busy:
        raise AuthorError(Misuse("not_live", exchange.stage.check.name, path=path)) from None
    except BaseException as error:
        if not (raised := exchange.learners_error(error)):
            raise
        call = exchange.stage.run.calls[-1]
        call.outcome, call.result, call.error = "raised", None, raised
        raise Violation(UnexpectedException(), call) from None
    finally:
        if exchange.halted:  # The check may have caught the first one.
            raise Halt
