"""What grading hands back: plain data, the same on every run of the same code.

Times are virtual seconds since the check began. Lines count from 1 in the learner's source.
All text is printable: control characters and broken Unicode are already replaced.
"""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

Status = Literal["passed", "failed", "error"]

# "timeout": the client stopped waiting first. "cut": the server stopped partway through its response.
# "waiting": still open when the run ended.
AttemptOutcome = Literal["response", "refused", "reset", "closed", "cut", "timeout", "waiting"]
CallOutcome = Literal["returned", "raised", "cancelled", "killed", "unfinished"]


class Call(Struct, frozen=True, omit_defaults=True):
    """One call into the learner's code."""

    label: str  # fetch_json('https://api.example.test')
    start: float
    end: float
    outcome: CallOutcome
    text: str = ""  # the result's repr, or the exception's name and message
    lane: str = ""  # "A", "B", ... where callers overlap


class Attempt(Struct, frozen=True, omit_defaults=True):
    """One request, or one try at connecting. The gap until the same call's next attempt is a wait."""

    call: int  # index into Timeline.calls
    number: int  # within its call, from 1, as the rules' messages count
    start: float
    end: float
    outcome: AttemptOutcome
    request: str = ""  # raw HTTP, shortened; empty if no connection was made
    response: str = ""  # as much as the client received
    status: int | None = None
    retry_after: float | None = None  # seconds from `end` that a readable Retry-After asked for
    effect: str = ""  # what the server did, whatever the client heard: "charged 500"
    line: int | None = None


class Step(Struct, frozen=True, omit_defaults=True):
    """One statement in a race or crash. Steps often share an instant, so their order is what counts."""

    lane: str
    at: float
    text: str  # "read no row", "inserted", "was killed"; reads as a sentence after the lane's name
    detail: str = ""  # the SQL or command
    line: int | None = None
    attempts_before: int = 0


class Print(Struct, frozen=True):
    at: float
    text: str  # as written, newlines included
    attempts_before: int = 0  # how many attempts had begun, which orders events of one instant
    steps_before: int = 0


class Mark(Struct, frozen=True):
    at: float
    label: str  # "deadline", "cancelled", "clock set back 3600 s"


class Timeline(Struct, frozen=True, omit_defaults=True):
    """The record of one check. Of a crowd it details one client, and gives every client's attempt times."""

    check: str
    duration: float
    calls: tuple[Call, ...] = ()
    attempts: tuple[Attempt, ...] = ()
    steps: tuple[Step, ...] = ()
    prints: tuple[Print, ...] = ()
    marks: tuple[Mark, ...] = ()
    crowd: tuple[tuple[float, ...], ...] = ()
    broke_at: float | None = None
    broke_attempt: int | None = None  # index into attempts


class CheckResult(Struct, frozen=True, omit_defaults=True):
    name: str
    passed: bool
    message: str  # empty on a pass; may have several lines
    title: str = ""
    hidden: bool = False
    skipped: bool = False  # not run, because an earlier fault (a syntax error, a limit) ended the submission
    weight: int = 1
    see: str = ""  # the section that teaches the rule: "lesson-id#heading-slug"
    line: int | None = None  # where the syntax error, exception or endless wait is
    traceback: str = ""  # the learner's frames only


class Verdict(Struct, frozen=True):
    status: Status
    checks: tuple[CheckResult, ...]
    history: tuple[Timeline, ...]  # one for each check that ran
    error: str = ""  # with status "error": the fault, for the author or operator

    @property
    def score(self) -> float:
        """The weighted share of checks passed, from 0 to 1."""
        total = sum(check.weight for check in self.checks)
        return sum(check.weight for check in self.checks if check.passed) / total if total else 0.0

    def for_learner(self) -> "Verdict":
        """Without the author's error text, and with only the name, result and message of each hidden check."""
        hidden = {check.name for check in self.checks if check.hidden}
        checks = tuple(replace(c, line=None, traceback="") if c.hidden else c for c in self.checks)
        return Verdict(self.status, checks, tuple(t for t in self.history if t.check not in hidden))
