"""The copies of its first lines of output that a sandbox sends at once, in case a limit ends it."""

from graders.model.events import PrintEvent
from graders.model.failures.endings import Limit
from graders.protocol import SECOND
from graders.wire.limits import ECHO_CHARACTERS, LimitReached
from graders.wire.messages import Echo


class Echoes:
    def __init__(self) -> None:
        self.prints: list[PrintEvent] = []
        self.room = ECHO_CHARACTERS
        self.delivered = 0  # so many have since arrived as ordinary output

    def add(self, echo: Echo) -> None:
        self.room -= len(echo.text)
        if self.room < 0:
            raise LimitReached("garbage")
        self.prints.append(PrintEvent(echo.now / SECOND, echo.text, 0, 0))

    def end_turn(self) -> None:
        self.delivered = len(self.prints)

    def prints_before(self, limit: Limit, ordinary: list[PrintEvent]) -> list[PrintEvent]:
        """What to show of a run that reached this limit. It is the same on every machine."""
        return self.prints if limit in ("cpu", "memory") else ordinary + self.prints[self.delivered :]
