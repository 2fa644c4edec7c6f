"""One sentence for each thing that can happen in a run."""

from graders.model.verdict import Attempt, Call
from graders.report.wording import clipped, seconds


def said(lane: str, predicate: str) -> str:
    """With the caller's name where callers overlap ("A waited"), and else with no subject ("Waited")."""
    return f"{lane} {predicate}" if lane else predicate[:1].upper() + predicate[1:]


def call_ended(call: Call) -> str:
    endings = {
        "returned": f"returned {call.text}",
        "raised": f"raised {call.text}",
        "cancelled": "ended, cancelled.",
        "killed": "ended, killed.",
        "unfinished": "never finished.",
    }
    return said(call.lane, endings[call.outcome].rstrip())


def attempted(attempt: Attempt, lane: str) -> str:
    sender = f" by {lane}" if lane else ""
    method_and_path = " ".join(attempt.request.split(maxsplit=2)[:2])
    target = f" ({clipped(method_and_path, 60)})" if method_and_path else ""
    sentence = f"Attempt {attempt.number:,}{sender}{target} {_outcome(attempt)}."
    if attempt.retry_after is not None:
        sentence += f" Retry-After asked for {seconds(attempt.retry_after)}."
    if attempt.effect:
        sentence += f" Effect on the server: {attempt.effect}."
    return sentence


def _outcome(attempt: Attempt) -> str:
    took = round(attempt.end - attempt.start, 6)
    after = f" after {seconds(took)}" if took else ""
    match attempt.outcome:
        case "response":
            return f"got {_status(attempt)}{after}"
        case "refused":
            return f"could not connect: refused{after}"
        case "reset":
            return f"had its connection reset{after}"
        case "closed":
            return f"had its connection closed{after}, with no answer"
        case "cut":
            return f"got {_status(attempt)}, but the response was cut short{after}"
        case "timeout":
            return f"timed out{after}, waiting for {_awaited(attempt)}"
        case "waiting":
            return f"was still waiting for {_awaited(attempt)}{after}"


def _status(attempt: Attempt) -> str:
    if attempt.status is None:
        return "part of an answer"
    reason = attempt.response.partition("\n")[0].partition(f" {attempt.status} ")[2]
    return f"{attempt.status} {reason}".strip()


def _awaited(attempt: Attempt) -> str:
    if not attempt.request:
        return "a connection"
    return "the rest of the response" if attempt.response else "an answer"
