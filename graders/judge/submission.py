"""One piece of learner code, and the sandboxed processes that it has to itself."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, Self

from graders.judge.child import Child
from graders.judge.observer import Observer
from graders.judge.watchdog import Budget
from graders.wire.messages import Target
from graders.wire.modules import Module
from graders.wire.offer import Offer

if TYPE_CHECKING:
    from graders.judge.objects.exchange import Exchange

# A killed or stuck thread is never unwound. Before too many of them fill the memory, the code gets a new process.
MOST_THREADS_CARRIED = 64


class Sandboxes(Protocol):
    offer: Offer

    def take(self, budget: Budget) -> Child: ...
    def take_database(self, budget: Budget) -> Child: ...
    def discard(self, child: Child) -> None: ...


class Submission:
    def __init__(
        self,
        launcher: Sandboxes,
        source: str,
        entry: str | None,
        authored_path: Path,
        observer: Observer,
        provided: tuple[Module, ...] = (),
    ) -> None:
        self.launcher, self.source, self.entry = launcher, source, entry
        self.authored_path, self.provided = authored_path, provided
        self.budget = Budget(observer)
        self.child = launcher.take(self.budget)
        self.threads = 0
        self.exchange: Exchange | None = None  # of the latest run, once a live object has crossed in it
        self.was_replayed = False  # to see whether its clients are independent
        self.needs_real_processes = False  # one for each client of a crowd, since they would affect each other

    @cached_property
    def database(self) -> Child:
        return self.launcher.take_database(self.budget)

    def spelled(self, name: str, kind: Target) -> str:
        """A name from the checks, as the learner's language writes it."""
        return name

    def between_runs(self) -> None:
        if self.threads > MOST_THREADS_CARRIED:
            self.replace_child()

    def end_exchange(self) -> None:
        """The sandbox forgets a run's objects when the next run begins, so their stand-ins must ask nothing more."""
        if self.exchange:
            self.exchange.abandon_callbacks()
            self.exchange.is_busy, self.exchange = True, None

    def replace_child(self) -> None:
        used, self.child, self.threads = self.child, self.launcher.take(self.budget), 0
        used.measure()
        self.launcher.discard(used)

    def report_cpu(self) -> None:
        """Most submissions end before the watchdog's first look."""
        for child in self._children:
            child.measure()
        self.budget.report()

    @property
    def _children(self) -> list[Child]:
        return [self.child, self.database] if "database" in vars(self) else [self.child]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        for child in self._children:
            self.launcher.discard(child)
