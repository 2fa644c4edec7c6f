"""Plain words for the faults that any exercise can meet."""

import re
import unicodedata

from graders.authoring.record import Call, Error, Request
from graders.report.quantities import number
from graders.report.sandbox import OFFER_IN_WORDS
from graders.steps import Failure, Reply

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
PYTHON_NAMES_A_CHARACTER = re.compile(r"invalid (?:non-printable )?character .*?U\+([0-9A-F]{4,5})")


class Unloadable(Exception):
    """The learner's file cannot be used at all, so no check can run."""

    def __init__(self, message: str, error: Error | None = None, line: int | None = None) -> None:
        super().__init__(message)
        self.error, self.line = error, line


def _is_in_source(error: Error) -> bool:
    return error.is_a("SyntaxError") and not error.frames


def line_of(error: Error) -> int | None:
    line = error.fields.get("lineno") if _is_in_source(error) else error.frames[-1][0] if error.frames else None
    return line if type(line) is int and 0 < line < 1_000_000 else None


def on_line(line: int | None) -> str:
    return f" on line {line}" if line else ""


def is_slip(error: Error) -> bool:
    return any(error.is_a(name) for name in SLIPS)


def exception(error: Error) -> str:
    """A sentence or two about an exception."""
    where = on_line(line_of(error))
    if _is_in_source(error):
        return _syntax_error(error, where)
    if error.is_a("ModuleNotFoundError"):
        return f"The module {error.fields.get('name')!r}, imported{where}, is not on offer. {OFFER_IN_WORDS}"
    said = f"Your code raised {error.types[0]}{where}" + (f": {error.text[:300]}" if error.text else ".")
    if error.is_a("PermissionError"):
        return f"{said}\nThe sandbox allows no files, processes or real network connections."
    return said


def _syntax_error(error: Error, where: str) -> str:
    reason = str(error.fields.get("msg") or error.text)
    if error.is_a("TabError"):
        return f"Syntax error{where}: its indentation mixes tabs and spaces. Replace each tab with four spaces."
    if (match := PYTHON_NAMES_A_CHARACTER.match(reason)) and (code := int(match[1], 16)):
        name = unicodedata.name(chr(code), "control character").lower()
        return (
            f"Syntax error{where}: Python does not accept the character {chr(code)} (U+{code:04X}, {name}). "
            "It often comes from pasting out of a document. Type it again as a plain quote, dash or space."
        )
    return f"Syntax error{where}: {reason.rstrip('.')}" + ("" if reason.endswith("?") else ".")


def traceback(error: Error, source: str) -> str:
    lines = source.split("\n")
    frames = [(line_of(error), "<module>")] if _is_in_source(error) else error.frames
    shown = [
        f"  line {line}, in {function[:100]}\n    {lines[line - 1].strip()[:200]}"
        for line, function in frames
        if line and line <= len(lines)
    ]
    return "\n".join(["Traceback (most recent call last):", *shown, repr(error)])


def missing(entry: str, defined: list[str]) -> str:
    others = f" It defines {', '.join(defined[:10])}." if defined else ""
    return f"Your code has no function or class named {entry}, which the checks call.{others} Keep the starter's name."


def fault(attempt: Request) -> str:
    """What went wrong with an attempt, to follow "after"."""
    step = attempt.step
    if attempt.outcome in ("timeout", "waiting"):
        if isinstance(step, Failure) and step.kind == "stall_connect":
            return "a connect timeout"
        return "a timeout in the body" if attempt.status else "a timeout"
    if attempt.outcome == "response":
        return f"a {attempt.status}"
    return {
        "refused": "a refused connection",
        "reset": "a reset connection",
        "closed": "a connection closed without a response",
        "cut": "a body cut short",
    }[attempt.outcome]


def endless_wait(line: int | None, attempt: Request | None, call: Call | None) -> str:
    start = f"Your code waits for ever{on_line(line)}"
    if attempt is None or call is None:
        return f"{start}. Nothing that it waits for can still happen: look for a lock, an event, a queue or a join."
    if not attempt.method:
        cause = "neither accepts nor refuses the connection"
    elif isinstance(attempt.step, Reply):
        cause = "stopped partway through the body"
    else:
        cause = "took the request and stays silent"
    which = f"On attempt {call.attempts.index(attempt) + 1} the server"
    return f"{start}. {which} {cause}, and no timeout ends the wait. Give every request a timeout."


def still_going(line: int | None, days: int, wants_seconds: float) -> str:
    return (
        f"Your code was still waiting{on_line(line)} after {days} days of simulated time, the limit "
        f"(its current wait lasts {number(wants_seconds)} s). Put an upper bound on every wait."
    )


def request_flood(limit: int, last: Request | None) -> str:
    cause = f", the last ones after {fault(last)}" if last else ""
    return (
        f"Your code made {limit} requests{cause}, and was still going: that is the limit. "
        "Every path through a loop must count towards its end."
    )
