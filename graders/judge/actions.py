"""Plays on a stage what the sandbox says that its code did. An action that honest code cannot take ends the run."""

from typing import TYPE_CHECKING

from graders.authoring.record import Error
from graders.authoring.violations import Violation
from graders.judge.blame import Unloadable
from graders.model.events import PrintEvent
from graders.model.failures import endings
from graders.model.failures.compiling import WrongSignature
from graders.model.failures.results import UnexpectedException
from graders.wire import limits, messages
from graders.wire.limits import HORIZON, LimitReached
from graders.wire.values import Instance, unpack

if TYPE_CHECKING:
    from graders.judge.stage import Stage


def perform(stage: "Stage", action: messages.Action) -> None:
    match action:
        case messages.Send():
            stage.uploaded += len(action.data)
            if stage.uploaded > stage.most_uploaded:
                raise LimitReached("upload", action.line)
            if connection := stage.connections.get(action.connection):
                connection.call, connection.line = stage.caller(action), action.line or connection.line
                connection.receive(action.data)
                stage.count_requests(action.line)
        case messages.Connect() | messages.LookUp():
            stage.connect(action)
        case messages.Slept():
            if not stage.is_calm() or not stage.clock.now <= action.until <= HORIZON:
                raise LimitReached("garbage")
            stage.count_wait()
            stage.clock.advance(action.until)
        case messages.Close():
            if connection := stage.connections.pop(action.connection, None):
                connection.close()
        case messages.OpenBodies():
            stage.run.open_bodies = action.count
        case messages.Parcel():
            stage.objects().receive(action)
        case messages.Loaded():
            stage.loading.discard(action.call)
        case messages.Panicked():
            _end_in_panic(stage, action)
        case messages.Returned() | messages.Raised():
            _conclude(stage, action)
        case messages.Output():
            stage.printed += len(action.text)
            if stage.printed > limits.OUTPUT_CHARACTERS:
                raise LimitReached("output")
            stage.run.prints.append(
                PrintEvent(stage.clock.seconds, action.text, len(stage.run.attempts), len(stage.run.steps))
            )
        case messages.Ask() | messages.Query():
            stage.ask(action)
        case messages.Overlapped() if 0 <= action.call < len(stage.run.calls):
            stage.run.overlapping[action.call] = action.contended
        case messages.Preempted() if stage.preemption:
            stage.run.preempted_line = action.line
        case messages.Missing():
            raise Unloadable(endings.MissingFunction(action.name, tuple(action.defined[:10])))
        case messages.Mismatched():
            raise Unloadable(WrongSignature(action.name, action.signature))
        case messages.Breach(limit="exit") if stage.submission.entry and stage.loading == set(stage.active):
            raise Unloadable(endings.ExitsAtImport(action.line), line=action.line)
        case messages.Breach():
            raise LimitReached(action.limit, action.line)
        case _:
            raise LimitReached("garbage")


def _conclude(stage: "Stage", action: messages.Returned | messages.Raised) -> None:
    if action.call not in stage.active:
        if 0 <= action.call < len(stage.run.calls) and stage.run.calls[action.call].outcome == "killed":
            return None  # it ran on for a moment, before it heard of its death
        raise LimitReached("garbage")
    call = stage.run.calls[action.call]
    if isinstance(action, messages.Returned):
        revive = stage.exchange.revive(action.call) if stage.exchange else None
        call.result = unpack(action.value, revive=revive)
        return stage.end_call(action.call, "returned")
    call.error = _error(action)
    if action.call in stage.loading and stage.submission.entry:
        raise Unloadable.by_raising(call.error)
    return stage.end_call(action.call, "cancelled" if call.error.is_a("CancelledError") else "raised")


def _end_in_panic(stage: "Stage", action: messages.Panicked) -> None:
    """It may come from a goroutine that has outlived its call."""
    if not stage.run.calls:
        raise LimitReached("garbage")
    index = action.call if 0 <= action.call < len(stage.run.calls) else len(stage.run.calls) - 1
    call = stage.run.calls[index]
    call.error, call.outcome, call.ended = _error(action), "raised", stage.clock.seconds
    if index in stage.loading and stage.submission.entry:
        raise Unloadable(UnexpectedException(), call.error)
    raise Violation(UnexpectedException(), call)


def _error(action: messages.Raised) -> Error:
    cause = None
    for packed in [*reversed(action.causes[:10]), action.error]:
        if not isinstance(instance := unpack(packed), Instance):
            raise LimitReached("garbage")
        cause = Error(instance, cause, action.frames[-20:] if packed is action.error else [])
    assert cause is not None
    return cause
