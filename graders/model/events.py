"""What happened in one run, shortened for storing and drawing.

Times are virtual seconds since the run began. Lines count from 1 in the learner's source.
"""

from typing import Literal

from msgspec import Struct

from graders.model.kinds import WRITES, AttemptOutcome, CallOutcome, LeftOpen, Met, Phase, StepKind
from graders.model.phrases import Text
from graders.model.source import Language


class CallEvent(Struct, frozen=True, omit_defaults=True):
    """One call into the learner's code."""

    label: str  # fetch_json('https://api.example.test')
    start: float
    end: float
    outcome: CallOutcome
    text: str = ""  # the result's repr, or the exception's name and message
    lane: str = ""  # "A", "B", ... where callers overlap. In a race, only set-up has none
    name: str = ""  # of the function or method
    number: int = 1  # among the calls of that name. Messages, rows and the tutor all use this


class AttemptEvent(Struct, frozen=True, omit_defaults=True):
    """One request, or one try at connecting."""

    call: int  # index into Timeline.calls
    number: int  # within its call, from 1
    start: float
    end: float
    outcome: AttemptOutcome
    request: str = ""  # raw HTTP; empty if no connection was made
    response: str = ""  # as much as the client received
    status: int | None = None
    retry_after: float | None = None  # seconds from `end` that a readable Retry-After asked for
    retry_after_is_date: bool = False
    effect: Text = ""  # what the server did, in the author's words, whatever the client heard
    line: int | None = None
    shortened: bool = False  # only the first lines of the request and the response are kept
    host: str = ""  # empty if the whole run used only the default host
    held_at: Literal["lookup", "handshake", "upload"] | None = None  # where it ended, if that was one of these
    lost: bool = False  # it was sent on a connection that the server had dropped

    @property
    def met(self) -> Met:
        phase: Phase = "body" if self.response else "answer" if self.request else self.held_at or "connect"
        return Met(self.outcome, self.status, phase)


class StepEvent(Struct, frozen=True, omit_defaults=True):
    """One step of a caller in a race or crash. Steps often share an instant, so their order is what counts."""

    lane: str
    at: float
    kind: StepKind
    rows: int = 0
    subject: str = ""  # the table, the key, or a request's method and path
    detail: str = ""  # the SQL, or the store's method with its arguments
    values: str = ""  # what was bound to the SQL's parameters
    found: str = ""  # the first rows or the value that it read
    detail_text: Text = ""  # the error's message, the SQL's verb, the server's effect or the caller's result
    left_open: LeftOpen | None = None
    attempt: int | None = None  # for "sent": index into Timeline.attempts
    line: int | None = None
    attempts_before: int = 0

    @property
    def is_change(self) -> bool:
        return self.kind in WRITES and self.rows > 0


class PrintEvent(Struct, frozen=True):
    at: float
    text: str  # as written, newlines included
    attempts_before: int = 0  # how many attempts had begun, which orders events of one instant
    steps_before: int = 0


class MarkEvent(Struct, frozen=True, omit_defaults=True):
    at: float
    kind: Literal["authors", "cancel", "clock_jump"]
    label: str = ""  # the author's own
    seconds: float = 0  # how far the wall clock jumped


class Timeline(Struct, frozen=True, omit_defaults=True):
    """The record of one check. Of a crowd it details one client, and gives every client's attempt times."""

    check: str
    duration: float
    calls: tuple[CallEvent, ...] = ()
    attempts: tuple[AttemptEvent, ...] = ()
    steps: tuple[StepEvent, ...] = ()
    prints: tuple[PrintEvent, ...] = ()
    marks: tuple[MarkEvent, ...] = ()
    crowd: tuple[tuple[float, ...], ...] = ()
    prints_cut: bool = False  # the code printed more than is kept
    # Where the rule broke, if the check knows: the time, and indexes of the event that caused it.
    broke_at: float | None = None
    broke_call: int | None = None
    broke_attempt: int | None = None
    broke_step: int | None = None
    language: Language = "python"  # of the answer
