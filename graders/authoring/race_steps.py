"""One step of a caller in a race or a crash, as checks read it."""

from typing import Any

from msgspec import Struct

from graders.authoring.messages.recording import in_english, recorded, to_store
from graders.model.events import StepEvent
from graders.model.kinds import WRITES, LeftOpen, StepKind
from graders.model.phrases import StepTaken
from graders.model.text import printable

_SHOWN_ROWS = 3
Tables = dict[str, list[dict[str, Any]]]


class RaceStep(Struct, eq=False):
    """Most runs pass and are never shown, so it keeps raw values, and makes text only when asked."""

    kind: StepKind
    rows: int = 0
    subject: str = ""  # the table, the key, or a request's method and path
    operation: str = ""  # the SQL, or the name of the store's method
    values: Any = ()  # the SQL's parameters, or the method's arguments
    found: Any = None  # the rows or the value that it read
    detail_text: str = ""
    left_open: LeftOpen | None = None
    attempt: int | None = None  # for "sent": index into Run.attempts
    line: int | None = None
    is_sql: bool = False
    # The stage fills these in.
    call: int = 0  # index into Run.calls
    lane: str = ""
    at: float = 0
    attempts_before: int = 0
    tables: Tables | None = None  # with `snapshots=True`, if it committed a change: the committed rows after it

    @property
    def is_change(self) -> bool:
        """It changed a row or a key, whether or not that was committed."""
        return self.kind in WRITES and self.rows > 0

    @property
    def detail(self) -> str:
        """The SQL, or the store's method with its arguments."""
        called = f"{self.operation}({', '.join(self._arguments())})" if self.operation and not self.is_sql else ""
        return printable(" ".join((called or self.operation)[:2000].split()), 300)

    @property
    def text(self) -> str:
        """As in "updated 1 row", to quote in a message. The wording may change, so test `kind` and `rows`."""
        step = self.event()
        phrase = StepTaken(step.kind, step.rows, step.subject, step.detail_text, step.left_open)
        return recorded(in_english(phrase), phrase)

    def _arguments(self) -> list[str]:
        """As the learner writes them, so the options of `set` have their names."""
        if self.operation != "set":
            return [repr(value) for value in self.values]
        key, value, only_if_absent, seconds = self.values
        return [
            repr(key),
            repr(value),
            *["nx=True"] * only_if_absent,
            *([] if seconds is None else [f"ex={seconds:g}"]),
        ]

    def event(self) -> StepEvent:
        found = self.found[:_SHOWN_ROWS] if isinstance(self.found, list) else self.found
        return StepEvent(
            self.lane,
            self.at,
            self.kind,
            self.rows,
            printable(self.subject, 100),
            self.detail,
            _shown(self.values) if self.is_sql else "",
            _shown(found),
            to_store(self.detail_text, 120),
            self.left_open,
            self.attempt,
            self.line,
            self.attempts_before,
        )


def _shown(values: Any) -> str:
    if not values:
        return ""
    return printable(", ".join(map(repr, values)) if isinstance(values, list | tuple) else repr(values), 200)
