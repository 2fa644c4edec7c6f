"""A check is a scenario to play and a plain function that judges the record of it."""

import inspect
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextvars import ContextVar
from typing import Any, ClassVar

from msgspec import Struct
from msgspec.structs import replace

from graders import arguments
from graders.authoring.calls import Plan, call
from graders.authoring.titles import title_of_check
from graders.model.source import LANGUAGES, Language
from graders.protocol import URL
from graders.steps import Scenario
from graders.wire.limits import REQUESTS

source_digest: ContextVar[str] = ContextVar("source_digest", default="")


class Case(Struct, frozen=True):
    server: Scenario | None
    calls: "Plan | None"
    expected: dict[str, Any]
    # A generated case keeps its story and the function that built it, so that a failure can be shrunk.
    story: list[Any] | None = None
    build: "Callable[..., Case] | None" = None
    first_rows: str = ""
    first_keys: Mapping[str, str] = {}

    def with_rows(self, script: str) -> "Case":
        """This SQL runs after the check's `database` script, for this case alone."""
        return replace(self, first_rows=script)

    def with_keys(self, keys: Mapping[str, str]) -> "Case":
        """These join the check's `store`, for this case alone."""
        return replace(self, first_keys=keys)


class Check(Struct, frozen=True):
    parameters: ClassVar[str] = ""  # Only a test has any.
    function: Callable[..., object]
    cases: tuple[Case, ...]
    defaults: Case  # for what a case leaves out
    clients: int
    hidden: bool
    weight: int
    see: str
    marks: Mapping[str, float]
    max_requests: int
    predictable_random: bool
    database: str | None
    store: Mapping[str, str] | None
    crashes: bool
    snapshots: bool
    languages: tuple[Language, ...] = LANGUAGES

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def title(self) -> str:
        return title_of_check(self.name, inspect.getdoc(self.function))

    @property
    def line(self) -> int:
        return self.function.__code__.co_firstlineno

    @property
    def shares_state(self) -> bool:
        """Its callers are separate processes that meet in a database or a store."""
        return self.database is not None or self.store is not None

    @property
    def takes_faults(self) -> bool:
        return self.cases[0].server is not None and not self.shares_state

    def retold(self, generated: Case, story: list[Any]) -> Case:
        """A generated case, built again from another story."""
        assert generated.build is not None
        return _filled(generated.build(*story), self.defaults)


def _filled(given: Case, defaults: Case) -> Case:
    server = defaults.server if given.server is None else given.server
    return replace(given, server=server, calls=defaults.calls if given.calls is None else given.calls)


def _items(name: str, mapping: Mapping[str, object] | None) -> Iterable[tuple[str, object]]:
    is_by_text = mapping is None or (isinstance(mapping, Mapping) and all(isinstance(key, str) for key in mapping))
    arguments.require(is_by_text, name, mapping, "a dict whose keys are text")
    return (mapping or {}).items()


def case(*, server: Scenario | None = None, calls: "Plan | None" = None, **expected: Any) -> Case:
    """One of several scenarios for a check. Further keywords go to the check's function."""
    return Case(server, calls, expected)


def check(
    *misplaced: object,
    server: Scenario | None = None,
    calls: "Plan | None" = None,
    cases: Iterable[Case] | None = None,
    clients: int = 1,
    hidden: bool = False,
    weight: int = 1,
    see: str = "",
    marks: Mapping[str, float] | None = None,
    max_requests: int = REQUESTS,
    predictable_random: bool = False,
    database: str | None = None,
    store: Mapping[str, str] | None = None,
    crashes: bool = False,
    snapshots: bool = False,
    languages: Sequence[Language] = LANGUAGES,
) -> Callable[[Callable[..., object]], Check]:
    """Make a check of a function that takes a Run and asserts what must be true of it."""
    if misplaced:
        raise TypeError("write @check(...) with its brackets, and name each option: @check(server=reply(200))")
    cases = None if cases is None else list(cases)
    if cases is not None and not cases:
        raise ValueError("cases is empty, so this check would test nothing")
    for each in cases or ():
        arguments.require(isinstance(each, Case), "each of cases", each, "a case(...)")
    arguments.whole("clients", clients, 1)
    arguments.whole("weight", weight, 0)
    arguments.whole("max_requests", max_requests, 0)
    arguments.flags(hidden=hidden, predictable_random=predictable_random, crashes=crashes, snapshots=snapshots)
    arguments.text("see", see)
    are_known = isinstance(languages, list | tuple) and languages and all(each in LANGUAGES for each in languages)
    arguments.require(bool(are_known), "languages", languages, '["python"] or ["go"]')
    arguments.require(database is None or isinstance(database, str), "database", database, "an SQL script as text")
    for label, at in _items("marks", marks):
        arguments.seconds(f"the mark {label}", at)
    for key, value in _items("store", store):
        arguments.text(f"the store's {key}", value)
    defaults = Case(server, call(URL) if calls is None else calls, {})
    filled = tuple(_filled(each, defaults) for each in cases or [case()])
    if any((each.first_rows and database is None) or (each.first_keys and store is None) for each in filled):
        raise ValueError("with_rows() needs a check with database=, and with_keys() one with store=")

    def decorate(function: Callable[..., object]) -> Check:
        arguments.require(hasattr(function, "__code__"), "what @check stands above", function, "a function")
        return Check(
            function,
            filled,
            defaults,
            clients,
            hidden,
            weight,
            see,
            marks or {},
            max_requests,
            predictable_random,
            database,
            store,
            crashes,
            snapshots,
            tuple(languages),
        )

    return decorate


def chance(label: str = "") -> random.Random:
    """Random values that follow from the learner's source, so that pasting an answer into the code changes it."""
    return random.Random(f"{source_digest.get()} {label}")
