"""Carries operations on live objects between the author's code and the learner's, within the turns of a stage."""

import threading
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from functools import partial
from typing import TYPE_CHECKING, Any

from graders.authoring.authored import is_authored, time_limit
from graders.authoring.record import Error
from graders.judge.objects.access import Access
from graders.judge.objects.callbacks import Callbacks
from graders.judge.objects.calls import operate
from graders.judge.objects.comparisons import Comparisons
from graders.judge.objects.results import LiveInstance
from graders.model.failures.tests import Obstacle
from graders.model.text import ADDRESS
from graders.wire import limits
from graders.wire.limits import LimitReached
from graders.wire.messages import Parcel
from graders.wire.objects import containers, copies
from graders.wire.objects.peer import Halt, Keywords, Letter, Peer
from graders.wire.objects.stand_ins import SPECIALS, is_built_in_base
from graders.wire.values import KEY_COST, Instance, Live

if TYPE_CHECKING:
    from graders.judge.stage import Stage

BYTES_PER_VALUE = 16
# Their exceptions steer a test run: they skip a test, or stop it as passed.
_FRAMEWORKS = {"unittest", "pytest", "_pytest", "pluggy", "doctest", "bdb", "graders", "course_app"}
_HARMLESS_EXITS = {"BaseException", "BaseExceptionGroup", "SystemExit", "GeneratorExit", "CancelledError"}
_DATA = {bool, type(None), *containers.KINDS.values()}


class Exchange(Peer):
    other_module, key_cost = "solution", KEY_COST
    interruptions: tuple[type[BaseException], ...] = (KeyboardInterrupt, SystemExit)  # which signals raise
    is_timed = True  # whether the author's code has a time limit outside callbacks too

    def __init__(self, stage: "Stage", is_authors: Callable[[type], bool] | None = None) -> None:
        super().__init__(first_container=0)
        self.stage = stage
        self.access = Access(is_authors or (lambda kind: is_authored(kind.__module__)))
        self.comparisons = Comparisons(self)
        self.callbacks = Callbacks(self)
        self.letters: dict[int, Letter] = {}  # by ticket, those that have come and are not yet read
        self.names: dict[int, str] = {}  # by id, the attribute as which a stand-in was last fetched
        self.halted: BaseException | None = None
        self.obstacle: tuple[Obstacle, str] | None = None  # the latest thing that would have worked in one process
        self.room = limits.CROSSING_BYTES
        self.lock = threading.RLock()  # The author's threads take turns.

    def converse(self, request: Letter) -> Letter:
        is_in_callback = bool(self.callbacks.under_way)
        with nullcontext() if is_in_callback else self.lock:
            if self.halted is None:
                try:
                    # The sandbox's own limits count this time.
                    with time_limit(applies=False) if is_in_callback or self.is_timed else nullcontext():
                        return (self.callbacks.ask_the_caller if is_in_callback else self.open_conversation)(request)
                except BaseException as reason:  # The author's `except` must not be able to hide it.
                    self.halted = self.halted or reason
            raise Halt

    def abandon_callbacks(self) -> None:
        self.halted = self.halted or Halt()
        self.callbacks.abandon()
        self.letters.clear()

    def open_conversation(self, request: Letter) -> Letter:
        return operate(self, request, as_call=False)

    def send(self, ticket: int, letter: Letter) -> None:
        self.stage.notices.append(Parcel(ticket, self.pack(letter)))

    def receive(self, parcel: Parcel) -> None:
        letter, left = self.unpack(parcel.content)
        values = limits.RESULT_VALUES - left.values + limits.RESULT_SCALARS - left.scalars
        self.room -= limits.RESULT_BYTES - left.size + BYTES_PER_VALUE * values
        if self.room < 0:
            raise LimitReached("crossing")
        self.letters[parcel.ticket] = letter

    def take_reply(self, ticket: int) -> Letter:
        if self.letters.get(ticket, ("",))[0] not in ("returned", "raised"):
            raise LimitReached("garbage")
        return self.letters.pop(ticket)

    def revive(self, call: int) -> Callable[[Live], object] | None:
        """For unpacking the result of a call, if a Parcel with its live objects has preceded it."""
        if self.letters.get(~call, ("",))[0] != "lent":
            return None
        lent = self.letters.pop(~call)[1:]
        return lambda live: LiveInstance(live.snapshot, self, lent[live.position])

    def learners_error(self, error: BaseException) -> Error | None:
        """The record of an exception, if it came out of the sandbox."""
        if (origin := self.origins.get(id(error))) is None:
            return None
        fields = {name: value for name, value in origin.fields.items() if type(value) in (str, int)}
        types = tuple(base.__name__ for base in type(error).__mro__[:-1])
        return Error(Instance(types, origin.text, fields), None, origin.frames)

    def special(self, target: Any, mirror: type, name: str, args: tuple[Any, ...], keywords: Keywords) -> Any:
        ask = partial(super().special, target, mirror, name, args, keywords)
        if name == "__repr__":  # A test framework may cut it inside an address, which nothing could then mask.
            return ADDRESS.sub("0x…", ask())
        return ask() if self.is_busy else self.comparisons.special(target, name, args, ask)

    def may_use(self, lent: object) -> bool:
        """To know an object's class is not to be given it: the class of an open file would open any other."""
        return id(lent) in self.handed or (isinstance(lent, type) and self.access.is_harmless_class(lent))

    def members(self, kind: type) -> Iterable[str]:
        return [name for name in super().members(kind) if name in SPECIALS and name in self.access.specials(kind)]

    def error_details(self, error: BaseException, has_room: bool) -> dict[str, Any]:
        return dict(self.access.public_attributes(error)) if has_room else {}

    def same_class(self, module: str, name: str) -> type | None:
        """Only exceptions and classes of plain data, since the author's code may call a class that it is given."""
        kind = super().same_class(module, name)
        if kind is None or not issubclass(kind, BaseException):
            is_data = kind and (is_built_in_base(kind) or kind in _DATA or copies.name_of(kind) in copies.RECIPES)
            return kind if is_data else None
        packages = {base.__module__.partition(".")[0] for base in kind.__mro__}
        if packages & _FRAMEWORKS or self.access.is_authors(kind):
            return None
        return kind if issubclass(kind, Exception) or kind.__name__ in _HARMLESS_EXITS else None
