"""Histories of a chosen shape, including ones that are slow or awkward to provoke."""

from msgspec.structs import replace

from graders.model.events import AttemptEvent, CallEvent, Timeline
from graders.model.failures import Assertion
from graders.model.verdict import CheckResult, Verdict


def attempt(start, status=503, *, took=0, outcome="response", call=0, headers="", **fields):
    request = "" if outcome == "refused" else f"GET /stock HTTP/1.1\nHost: api.example.test\n{headers}\n"
    if outcome != "response":
        return AttemptEvent(call, 0, start, start + took, outcome, request, **fields)
    return AttemptEvent(call, 0, start, start + took, outcome, request, f"HTTP/1.1 {status} \n\n", status, **fields)


def timeline(*attempts, end=None, outcome="returned", text="3", **fields):
    end = max((one.end for one in attempts), default=0) if end is None else end
    fields.setdefault("calls", (CallEvent("fetch()", 0, end, outcome, text),))
    numbered = tuple(replace(one, number=number) for number, one in enumerate(attempts, 1))
    return Timeline("rule", end, attempts=numbered, **fields)


def failed(history, message="A rule broke.", **fields):
    return Verdict("failed", (CheckResult("rule", False, Assertion(message), **fields),), (history,))


def flood(broke_attempt=None):
    attempts = [attempt(0, line=index + 1) for index in range(1100)]
    return timeline(*attempts, outcome="unfinished", text="", broke_at=0, broke_attempt=broke_attempt)


def wait_of_hours():
    return timeline(attempt(0), attempt(1), attempt(3, 429, retry_after=10_800), attempt(10_803), attempt(10_805, 200))
