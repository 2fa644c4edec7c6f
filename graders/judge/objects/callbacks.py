"""Answers the sandbox's requests about the author's objects.

Each thread of the sandbox has a ticket, under which requests and replies alternate. Usually one is under way, and it is
answered on the spot. One that overlaps it gets a thread here too, or neither could end before the other had.
"""

import threading
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from graders.authoring.authored import Overdue, time_limit
from graders.judge.objects.access import Refused, RefusedWrite
from graders.wire import limits
from graders.wire.limits import LimitReached
from graders.wire.objects.peer import Halt, Letter

if TYPE_CHECKING:
    from graders.judge.objects.exchange import Exchange


class _Overlap(threading.Thread):
    """Runs only while the thread that called `proceed` waits, so the order of events is always the same."""

    def __init__(self, work: Callable[[], None]) -> None:
        super().__init__(daemon=True)
        self.work, self.has_ended = work, False
        self.error: BaseException | None = None
        self._may_run, self._has_paused = threading.Semaphore(0), threading.Semaphore(0)
        self.start()

    def run(self) -> None:
        self._may_run.acquire()
        try:
            self.work()
        except BaseException as error:
            self.error = error
        self.has_ended = True
        self._has_paused.release()

    def proceed(self) -> None:
        self._may_run.release()
        self._has_paused.acquire()

    def pause(self) -> None:
        self._has_paused.release()
        self._may_run.acquire()


class Callbacks:
    def __init__(self, exchange: "Exchange") -> None:
        self.exchange = exchange
        self._overlaps: dict[int, _Overlap] = {}  # by ticket
        self._threads = threading.local()

    @property
    def under_way(self) -> list[int]:
        """The ticket that this thread is answering, once for each level of nesting."""
        tickets: list[int] = vars(self._threads).setdefault("tickets", [])
        return tickets

    def answer_all(self) -> None:
        letters = self.exchange.letters
        for ticket in list(letters):
            if ticket not in letters or ticket in self.under_way:
                continue
            if ticket not in self._overlaps and letters[ticket][0] == "ask":
                if not self.under_way:
                    self._answer(ticket)
                    continue
                if len(self._overlaps) >= limits.THREADS:
                    raise LimitReached("threads")
                self._overlaps[ticket] = _Overlap(partial(self._answer, ticket))
            if overlap := self._overlaps.get(ticket):
                overlap.proceed()
                if overlap.has_ended and (error := self._overlaps.pop(ticket).error):
                    raise error

    def ask_the_caller(self, request: Letter) -> Letter:
        """Inside a callback, the thread that waits for it does the work, since it may hold the learner's locks."""
        exchange, ticket = self.exchange, self.under_way[-1]
        exchange.send(ticket, request)
        while (letter := exchange.letters.get(ticket)) is None or letter[0] == "ask":
            if exchange.halted:
                raise Halt
            if letter:
                self._answer(ticket)
            elif overlap := self._overlaps.get(ticket):
                overlap.pause()
            else:
                self.answer_all()  # Those that came together must all begin before any time passes.
                exchange.stage.take_turn()
        return exchange.take_reply(ticket)

    def abandon(self) -> None:
        """Unwinds those that are still under way. The exchange must have halted."""
        for overlap in self._overlaps.values():
            overlap.proceed()
        self._overlaps.clear()

    def _answer(self, ticket: int) -> None:
        self.under_way.append(ticket)
        try:
            reply = self._outcome(*self.exchange.letters.pop(ticket)[1:])
        finally:
            self.under_way.pop()
        if self.exchange.halted:
            raise self.exchange.halted
        self.exchange.send(ticket, reply)

    def _outcome(self, operation: str, *arguments: Any) -> Letter:
        exchange = self.exchange
        if len(self.under_way) > limits.NESTED_CALLBACKS:
            return "raised", RecursionError("maximum recursion depth exceeded")
        if not arguments or id(arguments[0]) not in exchange.lent_numbers or not exchange.may_use(arguments[0]):
            return "raised", (AttributeError if operation == "get" else TypeError)("this class is closed to your code")
        try:
            with time_limit():
                return "returned", exchange.access.perform(operation, *arguments)
        except Refused as refused:
            if not (name := str(refused.args[0])).startswith("__"):
                exchange.obstacle = "written" if isinstance(refused, RefusedWrite) else "read", name
            return "raised", AttributeError(f"the attribute {name!r} is closed to your code")
        except Overdue:
            raise LimitReached("cpu") from None
        except BaseException as error:
            if type(error) in exchange.interruptions and id(error) not in exchange.origins:
                raise  # The judge's own process is being stopped.
            return "raised", error
