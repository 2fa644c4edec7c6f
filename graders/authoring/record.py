"""The record of one run, as checks read it. Times are virtual seconds since the run began."""

import json
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any
from urllib.parse import parse_qsl

from msgspec import Struct, field

from graders.model.verdict import AttemptOutcome, CallOutcome, Mark, Print
from graders.model.verdict import Step as Statement
from graders.steps import Step
from graders.wire.values import Instance


class Headers(Mapping[str, str]):
    """Looked up in any letter case."""

    def __init__(self, fields: tuple[tuple[bytes, bytes], ...]) -> None:
        self._fields: dict[str, str] = {}
        for raw_name, raw_value in fields:
            name, value = raw_name.decode().lower(), raw_value.decode("latin-1")
            self._fields[name] = f"{self._fields[name]}, {value}" if name in self._fields else value

    def __getitem__(self, name: str) -> str:
        return self._fields[name.lower()]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)


class Request(Struct, eq=False):
    """One attempt. If it never got a connection, its method is empty."""

    number: int  # from 1
    at: float
    ended: float  # when the client had the whole answer, or stopped waiting for it
    connection: int
    method: str = ""
    target: str = ""
    fields: tuple[tuple[bytes, bytes], ...] = ()
    body: bytes = b""
    call: int = 0  # index into Run.calls
    line: int | None = None
    step: Step | None = None  # what the server chose to do
    outcome: AttemptOutcome = "waiting"
    status: int | None = None  # as far as the client heard
    retry_after: float | None = None  # seconds from `ended`
    longest_silence: float = 0  # the longest that the client waited without a byte
    response: bytes = b""
    effects: list[str] = field(default_factory=list)
    in_transaction: bool = False  # its sender held the database's write lock

    @property
    def path(self) -> str:
        return self.target.partition("?")[0]

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(self.target.partition("?")[2], keep_blank_values=True))

    @property
    def headers(self) -> Headers:
        return Headers(self.fields)

    @property
    def json(self) -> Any:
        """The decoded body, or None if it is not JSON."""
        try:
            return json.loads(self.body)
        except (ValueError, RecursionError):
            return None

    def effect(self, text: str) -> None:
        """For a stateful server: note something that it did, whatever the client comes to hear."""
        self.effects.append(text)


class Error(Instance):
    """An exception from the learner's code. Its own attributes, such as `status`, read as on the original."""

    def __init__(self, error: Instance, cause: "Error | None", frames: list[tuple[int | None, str]]) -> None:
        super().__init__(error.types, error.text, error.fields)
        self.cause, self.frames = cause, frames

    def __repr__(self) -> str:
        return f"{self.types[0]}: {self.text}" if self.text else self.types[0]


class Call(Struct, eq=False):
    label: str
    args: tuple[Any, ...]
    lane: str
    at: float
    ended: float
    outcome: CallOutcome = "unfinished"
    result: Any = None
    error: Error | None = None
    in_transaction: bool = False  # it ended while holding the database's write lock
    attempts: list[Request] = field(default_factory=list)

    @property
    def requests(self) -> list[Request]:
        """The attempts that reached the server."""
        return [attempt for attempt in self.attempts if attempt.method]

    @property
    def waits(self) -> list[float]:
        """From the end of each attempt to the start of the next."""
        return [round(later.at - earlier.ended, 9) for earlier, later in pairwise(self.attempts)]

    @property
    def elapsed(self) -> float:
        return round(self.ended - self.at, 9)


class Run(Struct, eq=False):
    server: Any  # this run's own copy of the scenario, with whatever state it kept
    calls: list[Call] = field(default_factory=list)
    attempts: list[Request] = field(default_factory=list)
    prints: list[Print] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    steps: list[Statement] = field(default_factory=list)
    clients: "list[Run]" = field(default_factory=list)  # the whole crowd, this run included
    earlier: "list[Run]" = field(default_factory=list)  # the crowds that raised a Suspicion before this replay
    started_at: float = 0  # on the learner's wall clock, as a Unix time
    elapsed: float = 0
    open_connections: int = 0  # left open when the last call ended
    tables: dict[str, list[dict[str, Any]]] = field(default_factory=dict)  # the database's committed rows
    store: dict[str, str] = field(default_factory=dict)

    @property
    def requests(self) -> list[Request]:
        """The attempts that reached the server."""
        return [attempt for attempt in self.attempts if attempt.method]

    @property
    def result(self) -> Any:
        """What the last call returned, or None if it raised."""
        return self.calls[-1].result

    @property
    def error(self) -> Error | None:
        """What the last call raised."""
        return self.calls[-1].error

    @property
    def results(self) -> list[Any]:
        """What each call returned, leaving out those that raised or were killed."""
        return [call.result for call in self.calls if call.outcome == "returned"]

    @property
    def waits(self) -> list[float]:
        return [wait for call in self.calls for wait in call.waits]

    @property
    def effects(self) -> list[str]:
        return [effect for attempt in self.attempts for effect in attempt.effects]

    @property
    def output(self) -> str:
        return "".join(printed.text for printed in self.prints)


class Violation(AssertionError):
    """A failed assertion that knows where in which run the rule broke."""

    def __init__(self, message: str, at: Request | float | None = None, line: int | None = None) -> None:
        super().__init__(message)
        self.at, self.line = at, line
        self.run: Run | None = None


class Suspicion(Violation):
    """Right code can do this by a rare chance, so it counts only if it happens again under other seeds."""
