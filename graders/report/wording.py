"""Numbers and names as they read in a sentence."""

from graders.model.verdict import Attempt, CheckResult
from graders.report.quantities import number

_UNITS = (("days", 86_400), ("h", 3_600), ("min", 60))


def seconds(value: float) -> str:
    """A length of time, in the largest unit that it fills twice: "0.004 s", "7.25 s", "90 s", "2.5 h"."""
    for unit, size in _UNITS:
        if value >= 2 * size:
            return f"{round(value / size, 1):g} {unit}"
    return f"{number(value)} s"


def moment(at: float) -> str:
    """A point in a run. Always in seconds, so that events after a long wait still differ."""
    return f"{at:,.2f} s"


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def title(check: CheckResult) -> str:
    return check.title or check.name


def answer(attempt: Attempt) -> str:
    """What became of an attempt, as a noun: "503", "timeout"."""
    return str(attempt.status) if attempt.outcome == "response" else _FAULTS[attempt.outcome]


_FAULTS = {
    "refused": "refused connection",
    "reset": "reset connection",
    "closed": "closed connection",
    "cut": "cut response",
    "timeout": "timeout",
    "waiting": "no answer",
}
