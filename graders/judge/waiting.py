"""Moves a stage's clock while the code waits, and says why if the wait would never end."""

from typing import TYPE_CHECKING

from graders.authoring.record import Request
from graders.authoring.violations import Violation
from graders.judge.endpoint import Endpoint
from graders.model.failures import endings
from graders.protocol import SECOND
from graders.wire import limits, messages
from graders.wire.limits import HORIZON

if TYPE_CHECKING:
    from graders.judge.stage import Stage


def wait(stage: "Stage", message: messages.Yield) -> None:
    """Let time pass until there is something to tell the sandbox."""
    stage.count_wait()
    reading = {number: found for number in message.reading if (found := stage.connections.get(number))}
    until = None if message.until is None else max(message.until, stage.clock.now)
    while not stage.finished:
        for number, connection in reading.items():
            if connection.outbox:
                piece = connection.deliver()
                event = (
                    messages.Data(number, piece)
                    if isinstance(piece, bytes)
                    else messages.Ended(number, piece == "reset")
                )
                stage.notices.append(event)
            else:
                connection.still_awaited()
        if stage.notices or stage.clock.now == until:
            return
        if stage.step():
            continue
        moment = min((m for m in (until, stage.clock.next_event) if m is not None), default=None)
        if moment is None or moment > HORIZON:
            raise stuck(stage, list(reading.values()), moment)
        stage.clock.advance(moment)
        for connection in reading.values():
            connection.still_awaited()


def stuck(stage: "Stage", reading: list[Endpoint], moment: int | None) -> Violation:
    line = stage.waiting_line()
    if moment is not None:
        seconds = (moment - stage.clock.now) / SECOND
        return Violation(endings.OutOfVirtualTime(line, limits.VIRTUAL_DAYS, seconds), stage.clock.seconds, line)
    stage.file_attempts()
    attempt: Request | None = next((connection.attempt for connection in reading if connection.attempt), None)
    if attempt is None:
        return Violation(endings.EndlessWait(line), stage.clock.seconds, line)
    line, number = attempt.line or line, stage.run.calls[attempt.call].attempts.index(attempt) + 1
    return Violation(endings.EndlessWait(line, number, attempt.met), attempt, line)
