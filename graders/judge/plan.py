"""Carries out a check's calls, pauses, cancellations and clock jumps on a stage."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from string import ascii_uppercase

from graders.authoring.calls import Cancellation, ClockJump, Invocation, Outsider, Pause, Plan, Together
from graders.authoring.violations import Violation
from graders.judge.stage import Stage
from graders.model.defects import Misuse
from graders.model.errors import AuthorError
from graders.model.events import MarkEvent
from graders.model.failures.results import UnexpectedException
from graders.protocol import SECOND
from graders.wire import messages


def invocations(plan: Plan) -> Iterator[Invocation]:
    if isinstance(plan, Invocation):
        yield plan
    for part in plan.lanes if isinstance(plan, Together) else plan if isinstance(plan, list | tuple) else ():
        yield from invocations(part)


def makes_calls(plan: Plan) -> bool:
    return any(invocations(plan))


def lane_name(index: int) -> str:
    return ascii_uppercase[index % 26] + str(index // 26 or "")


class Lane:
    """Moves that follow one another."""

    def __init__(self, stage: Stage, plan: Plan, then: Callable[[], None], name: str = "") -> None:
        self.stage, self.then, self.name = stage, then, name
        self.moves = deque([plan])

    def proceed(self) -> None:
        stage = self.stage
        while self.moves:
            match move := self.moves.popleft():
                case Invocation():
                    return self._invoke(move)
                case Pause():
                    return stage.clock.after(move.seconds, self.proceed)
                case Together():
                    return self._fork(move.lanes)
                case Cancellation():
                    stage.run.marks.append(MarkEvent(stage.clock.seconds, "cancel"))
                    stage.notices.append(messages.Cancel())
                case ClockJump():
                    stage.run.marks.append(MarkEvent(stage.clock.seconds, "clock_jump", seconds=float(move.seconds)))
                    stage.notices.append(messages.Jump(round(move.seconds * SECOND)))
                case Outsider() if stage.check.database is not None:
                    return stage.let_in(move, self.proceed)
                case list() | tuple():
                    self.moves.extendleft(reversed(move))
                case _:
                    raise AuthorError(Misuse("bad_move", repr(move), path=str(stage.submission.authored_path)))
        return self.then()

    def _invoke(self, invocation: Invocation) -> None:
        calls = self.stage.run.calls
        if invocation.kind == "method" and len(calls) == 1 and calls[0].error:
            raise Violation(UnexpectedException(), calls[0])  # there is no object to call it on
        self.stage.invoke(invocation, self.name, self.proceed if self.moves else self.then)

    def _fork(self, plans: Sequence[Plan]) -> None:
        remaining = len(plans) + 1

        def join() -> None:
            nonlocal remaining
            remaining -= 1
            if not remaining:
                self.proceed()

        callers = sum(map(makes_calls, plans))
        named = 0
        for plan in plans:
            Lane(self.stage, plan, join, self.name + lane_name(named) if callers > 1 else self.name).proceed()
            named += makes_calls(plan)
        join()


def perform(stage: Stage, plan: Plan) -> None:
    if not makes_calls(plan):
        raise AuthorError(Misuse("no_call", path=str(stage.submission.authored_path)))
    stage.submission.between_runs()
    stage.submission.budget.begin_run(stage.check.max_requests)
    Lane(stage, plan, stage.finish).proceed()
    stage.play()
