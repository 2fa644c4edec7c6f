"""The record of one run, as checks read it. Times are virtual seconds since the run began."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, Literal
from urllib.parse import parse_qsl

from msgspec import Struct, field

from graders.authoring.languages import by_language
from graders.authoring.literals import literal
from graders.authoring.race_steps import RaceStep, Tables
from graders.model.events import MarkEvent, PrintEvent
from graders.model.kinds import AttemptOutcome, CallOutcome, Met
from graders.model.waits import waits_after
from graders.protocol import HOST
from graders.steps import Step
from graders.wire.values import Instance

# Raised by a slip in the code, never on purpose, so they say more than the check's own message does.
SLIPS = (
    "NameError",
    "AttributeError",
    "TypeError",
    "ImportError",
    "LookupError",
    "ArithmeticError",
    "RecursionError",
    "NotImplementedError",
    "PermissionError",
    "AssertionError",
    "DatabaseError",
)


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
    retry_after_is_date: bool = False
    longest_silence: float = 0  # the longest that the client waited without a byte
    response: bytes = b""
    effects: list[str] = field(default_factory=list)
    in_transaction: bool = False  # its sender held the database's write lock
    cancelled: bool = False  # the client dropped it at the moment of a cancel(); its outcome is "timeout"
    host: str = HOST  # the name or address that the client connected to, in lower case and without a port
    held_at: Literal["lookup", "handshake", "upload"] | None = None  # where it ended, if that was one of these
    lost: bool = False  # it was sent on a connection that the server had dropped, so the server never saw it

    @property
    def met(self) -> Met:
        outcome = "cancelled" if self.cancelled else self.outcome
        return Met(
            outcome, self.status, "body" if self.status else "answer" if self.method else self.held_at or "connect"
        )

    @property
    def retry_after_header(self) -> str:
        """The header's line as the server wrote it, or "" if there was none."""
        found = re.search(rb"(?im)^retry-after:[^\r]*", self.response.partition(b"\r\n\r\n")[0])
        return found[0].decode("latin-1").strip() if found else ""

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

    @property
    def is_slip(self) -> bool:
        return by_language(python=any(map(self.is_a, SLIPS)), go=self.types == ("panic",))

    def __repr__(self) -> str:
        return f"{self.types[0]}: {self.text}" if self.text else self.types[0]


class Call(Struct, eq=False):
    name: str  # of the function or method; empty for a script
    number: int  # among the run's calls of that name, from 1
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    lane: str  # "A", "B", ... where callers overlap. In a race, only set-up has none
    at: float
    ended: float
    outcome: CallOutcome = "unfinished"
    result: Any = None
    error: Error | None = None
    in_transaction: bool = False  # it ended while holding the database's write lock
    attempts: list[Request] = field(default_factory=list)
    spelled: str = ""  # the name in the learner's code, which in Go is another

    @property
    def label(self) -> str:
        arguments = [*map(literal, self.args), *(f"{name}={literal(value)}" for name, value in self.kwargs.items())]
        return f"{self.spelled or self.name}({', '.join(arguments)})" if self.name else "script"

    @property
    def requests(self) -> list[Request]:
        """The attempts that reached the server."""
        return [attempt for attempt in self.attempts if attempt.method and not attempt.lost]

    @property
    def waits(self) -> list[float]:
        """From the end of each attempt to the start of the next."""
        return self._waits()[:-1]

    @property
    def final_wait(self) -> float:
        """From the end of the last attempt to the end of the call."""
        return self._waits()[-1] if self.attempts else 0.0

    def _waits(self) -> list[float]:
        return waits_after([(attempt.at, attempt.ended) for attempt in self.attempts], self.ended)

    @property
    def elapsed(self) -> float:
        return round(self.ended - self.at, 9)


class Run(Struct, eq=False):
    server: Any  # this run's own copy of the scenario, with whatever state it kept
    calls: list[Call] = field(default_factory=list)
    attempts: list[Request] = field(default_factory=list)
    prints: list[PrintEvent] = field(default_factory=list)
    marks: list[MarkEvent] = field(default_factory=list)
    steps: list[RaceStep] = field(default_factory=list)
    clients: "list[Run]" = field(default_factory=list)  # the whole crowd, this run included
    earlier: "list[Run]" = field(default_factory=list)  # the earlier plays of this case, which did not settle it
    other_cases: "list[Run]" = field(default_factory=list)  # every play of the cases that this check has passed
    # By index, the calls that ran on threads at the same time, and whether another thread could ever interrupt each.
    overlapping: dict[int, bool] = field(default_factory=dict)
    preempted_line: int | None = None  # One of those threads was stopped before this line, while the others ran.
    started_at: float = 0  # on the learner's wall clock, as a Unix time
    elapsed: float = 0
    open_connections: int = 0  # left open when the last call ended
    open_bodies: int = 0  # of responses that Go code never closed
    first_tables: Tables = field(default_factory=dict)  # the database's rows when the run began
    tables: Tables = field(default_factory=dict)  # its committed rows at the end
    store: dict[str, str] = field(default_factory=dict)

    @property
    def requests(self) -> list[Request]:
        """The attempts that reached the server."""
        return [attempt for attempt in self.attempts if attempt.method and not attempt.lost]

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
