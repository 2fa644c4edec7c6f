"""What became of an attempt, in each form that a reader meets: a name, a badge and a sentence."""

from typing import NamedTuple

from graders.model.events import AttemptEvent
from graders.model.kinds import AttemptOutcome, Met, Phase
from graders.model.phrases import EFFECT_CHARACTERS
from graders.report.language import clipped, say, say_all
from graders.report.phrases import worded
from graders.report.quantities import seconds


class _Words(NamedTuple):
    name: str  # always follows "after" or "met"
    badge: str
    sentence: str
    duration: str = "took {took}"  # beside its bar in the picture


_GAVE_UP, _STILL_WAITING = "gave up after {took}", "still waiting after {took}"
# An outcome has either one entry, or one for each phase.
_WORDS: dict[AttemptOutcome | tuple[AttemptOutcome, Phase], _Words] = {
    "response": _Words("a {status}", "{status}", "{attempt} got {status_line}."),
    "refused": _Words("a refused connection", "refused", "{attempt} could not connect: refused."),
    "unresolved": _Words("a failed DNS lookup", "DNS", "{attempt} could not connect: the name was not found."),
    "untrusted": _Words("a bad certificate", "bad cert", "{attempt} rejected the server's certificate."),
    "corrupt": _Words("a corrupt TLS record", "corrupt", "{attempt} was sent, and got a corrupt TLS record back."),
    "reset": _Words("a reset connection", "reset", "{attempt} had its connection reset."),
    "closed": _Words(
        "a connection closed without a response", "closed", "{attempt} had its connection closed, with no answer."
    ),
    "cut": _Words("a body cut short", "cut", "{attempt} got {status_line}, but the response was cut short."),
    "cancelled": _Words("a cancellation", "cancelled", "{attempt} was cancelled.", "cancelled after {took}"),
    ("timeout", "lookup"): _Words(
        "a DNS timeout", "timeout", "{attempt} timed out, waiting for the name to be looked up.", _GAVE_UP
    ),
    ("timeout", "handshake"): _Words(
        "a handshake timeout", "timeout", "{attempt} timed out, waiting for the TLS handshake.", _GAVE_UP
    ),
    ("waiting", "lookup"): _Words(
        "a slow DNS lookup", "waiting", "{attempt} looked the name up, and got no further.", _STILL_WAITING
    ),
    ("waiting", "handshake"): _Words(
        "a handshake timeout", "waiting", "{attempt} was still waiting for the TLS handshake.", _STILL_WAITING
    ),
    ("timeout", "connect"): _Words(
        "a connect timeout", "timeout", "{attempt} timed out, waiting for a connection.", _GAVE_UP
    ),
    ("timeout", "answer"): _Words("a timeout", "timeout", "{attempt} timed out, waiting for an answer.", _GAVE_UP),
    ("timeout", "body"): _Words(
        "a timeout in the body", "timeout", "{attempt} timed out, waiting for the rest of the response.", _GAVE_UP
    ),
    ("waiting", "connect"): _Words(
        "a connect timeout", "waiting", "{attempt} was still waiting for a connection.", _STILL_WAITING
    ),
    ("waiting", "answer"): _Words("a timeout", "waiting", "{attempt} was still waiting for an answer.", _STILL_WAITING),
    ("waiting", "body"): _Words(
        "a timeout in the body", "waiting", "{attempt} was still waiting for the rest of the response.", _STILL_WAITING
    ),
}
# By whether the attempt has a lane, and whether it has a request or a host to name.
_TITLES = {
    (False, False): "Attempt {number}",
    (False, True): "Attempt {number} ({target})",
    (True, False): "Attempt {number} by {lane}",
    (True, True): "Attempt {number} by {lane} ({target})",
}


def _words(met: Met) -> _Words:
    return _WORDS.get(met.outcome) or _WORDS[met.outcome, met.phase]


def name(met: Met) -> str:
    """As in "a 503" or "a reset connection"."""
    return say(_words(met).name, status=met.status)


def badge(attempt: AttemptEvent) -> str:
    return say(_words(attempt.met).badge, status=attempt.status)


def duration(attempt: AttemptEvent) -> str:
    if took := _took(attempt):
        return say(_words(attempt.met).duration, took=took)
    return say("no answer") if attempt.outcome == "waiting" else ""


def effect(attempt: AttemptEvent) -> str:
    return worded(attempt.effect, EFFECT_CHARACTERS)


def asked(attempt: AttemptEvent) -> str:
    """The label of its Retry-After in the picture."""
    if attempt.retry_after is None:
        return ""
    label = "Retry-After: a date, {asked} away" if attempt.retry_after_is_date else "Retry-After {asked}"
    return say(label, asked=seconds(attempt.retry_after))


def told(attempt: AttemptEvent, lane: str) -> str:
    method, path = [*attempt.request.split(maxsplit=2), "", ""][:2]
    target = clipped(f"{method} {attempt.host}{path}".strip(), 60 + len(attempt.host))
    reason = attempt.response.partition("\n")[0].partition(f" {attempt.status} ")[2]
    return say_all(
        [
            _words(attempt.met).sentence,
            *(["The server had dropped that idle connection, and never saw the request."] if attempt.lost else []),
            "That took {took}.",
            "Retry-After named a date {asked} away."
            if attempt.retry_after_is_date
            else "Retry-After asked for {asked}.",
            "Effect on the server: {effect}.",
        ],
        {
            "attempt": say(_TITLES[bool(lane), bool(target)], number=attempt.number, lane=lane, target=target),
            "status_line": f"{attempt.status or '?'} {reason}".strip(),
            "took": _took(attempt),
            "asked": None if attempt.retry_after is None else seconds(attempt.retry_after),
            "effect": effect(attempt) or None,
        },
    )


def _took(attempt: AttemptEvent) -> str | None:
    took = round(attempt.end - attempt.start, 6)
    return seconds(took) if took else None
