"""What became of an attempt, in each form that a reader meets: a name, a badge and a sentence."""

from typing import NamedTuple

from graders.model.events import AttemptEvent
from graders.model.kinds import AttemptOutcome, Met, Phase
from graders.model.phrases import EFFECT_CHARACTERS
from graders.report.language import clipped, say, say_all
from graders.report.phrases import worded
from graders.report.quantities import seconds
from graders.words.templates import InContext, Template, translatable


class _Words(NamedTuple):
    name: str  # It fills the placeholder {met}.
    badge: Template
    sentence: str
    # Translators: this stands beside an attempt's bar in the picture. {took} is a length of time, such as "2.5 s".
    duration: str = translatable("took {took}")


_GAVE_UP, _STILL_WAITING = translatable("gave up after {took}"), translatable("still waiting after {took}")
_TIMEOUT, _WAITING = InContext("badge of an attempt", "timeout"), InContext("badge of an attempt", "waiting")
# An outcome has either one entry, or one for each phase.
_WORDS: dict[AttemptOutcome | tuple[AttemptOutcome, Phase], _Words] = {
    "response": _Words(
        # Translators: a response with this HTTP status. This name and the others like it ("a reset connection", "a
        # timeout") fill {met} in many sentences, and {fault} in a course's. Give each in its dictionary form. Where
        # a sentence would need another case, set the placeholder off by a colon, brackets or quotation marks.
        translatable("a {status}"),
        "{status}",
        # Translators: here and in the sentences like it, {attempt} is a title such as "Attempt 2 (GET /stock)".
        translatable("{attempt} got {status_line}."),
    ),
    "refused": _Words(
        translatable("a refused connection"),
        InContext("badge of an attempt", "refused"),
        translatable("{attempt} could not connect: refused."),
    ),
    "unresolved": _Words(
        translatable("a failed DNS lookup"),
        InContext("badge of an attempt", "DNS"),
        translatable("{attempt} could not connect: the name was not found."),
    ),
    "untrusted": _Words(
        translatable("a bad certificate"),
        InContext("badge of an attempt", "bad cert"),
        translatable("{attempt} rejected the server's certificate."),
    ),
    "corrupt": _Words(
        translatable("a corrupt TLS record"),
        InContext("badge of an attempt", "corrupt"),
        translatable("{attempt} was sent, and got a corrupt TLS record back."),
    ),
    "reset": _Words(
        translatable("a reset connection"),
        InContext("badge of an attempt", "reset"),
        translatable("{attempt} had its connection reset."),
    ),
    "closed": _Words(
        translatable("a connection closed without a response"),
        InContext("badge of an attempt", "closed"),
        translatable("{attempt} had its connection closed, with no answer."),
    ),
    "cut": _Words(
        translatable("a body cut short"),
        InContext("badge of an attempt", "cut"),
        translatable("{attempt} got {status_line}, but the response was cut short."),
    ),
    "cancelled": _Words(
        translatable("a cancellation"),
        InContext("badge of an attempt", "cancelled"),
        translatable("{attempt} was cancelled."),
        translatable("cancelled after {took}"),
    ),
    ("timeout", "lookup"): _Words(
        translatable("a DNS timeout"),
        _TIMEOUT,
        translatable("{attempt} timed out, waiting for the name to be looked up."),
        _GAVE_UP,
    ),
    ("timeout", "handshake"): _Words(
        translatable("a handshake timeout"),
        _TIMEOUT,
        translatable("{attempt} timed out, waiting for the TLS handshake."),
        _GAVE_UP,
    ),
    ("waiting", "lookup"): _Words(
        translatable("a slow DNS lookup"),
        _WAITING,
        translatable("{attempt} looked the name up, and got no further."),
        _STILL_WAITING,
    ),
    ("waiting", "handshake"): _Words(
        translatable("a handshake timeout"),
        _WAITING,
        translatable("{attempt} was still waiting for the TLS handshake."),
        _STILL_WAITING,
    ),
    ("timeout", "connect"): _Words(
        translatable("a connect timeout"),
        _TIMEOUT,
        translatable("{attempt} timed out, waiting for a connection."),
        _GAVE_UP,
    ),
    ("timeout", "upload"): _Words(
        translatable("a write timeout"),
        _TIMEOUT,
        translatable("{attempt} timed out, with only a part of its request sent."),
        _GAVE_UP,
    ),
    ("waiting", "upload"): _Words(
        translatable("a write timeout"),
        _WAITING,
        translatable("{attempt} was still waiting to send the rest of its request."),
        _STILL_WAITING,
    ),
    ("timeout", "answer"): _Words(
        translatable("a timeout"), _TIMEOUT, translatable("{attempt} timed out, waiting for an answer."), _GAVE_UP
    ),
    ("timeout", "body"): _Words(
        translatable("a timeout in the body"),
        _TIMEOUT,
        translatable("{attempt} timed out, waiting for the rest of the response."),
        _GAVE_UP,
    ),
    ("waiting", "connect"): _Words(
        translatable("a connect timeout"),
        _WAITING,
        translatable("{attempt} was still waiting for a connection."),
        _STILL_WAITING,
    ),
    ("waiting", "answer"): _Words(
        translatable("a timeout"), _WAITING, translatable("{attempt} was still waiting for an answer."), _STILL_WAITING
    ),
    ("waiting", "body"): _Words(
        translatable("a timeout in the body"),
        _WAITING,
        translatable("{attempt} was still waiting for the rest of the response."),
        _STILL_WAITING,
    ),
}
_NEVER_SEEN = translatable("The server had dropped that idle connection, and never saw the request.")
# By whether the attempt has a lane, and whether it has a request or a host to name.
_TITLES = {
    (False, False): translatable("Attempt {number}"),
    (False, True): translatable("Attempt {number} ({target})"),
    # Translators: {lane} is the letter of a caller, such as A.
    (True, False): translatable("Attempt {number} by {lane}"),
    (True, True): translatable("Attempt {number} by {lane} ({target})"),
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
    label = (
        translatable("Retry-After: a date, {asked} away")
        if attempt.retry_after_is_date
        else translatable("Retry-After {asked}")
    )
    return say(label, asked=seconds(attempt.retry_after))


def told(attempt: AttemptEvent, lane: str) -> str:
    method, path = [*attempt.request.split(maxsplit=2), "", ""][:2]
    target = clipped(f"{method} {attempt.host}{path}".strip(), 60 + len(attempt.host))
    title = say(_TITLES[bool(lane), bool(target)], number=attempt.number, lane=lane, target=target)
    reason = attempt.response.partition("\n")[0].partition(f" {attempt.status} ")[2]
    return say_all(
        [
            _words(attempt.met).sentence,
            *([_NEVER_SEEN] if attempt.lost else []),
            translatable("That took {took}."),
            translatable("Retry-After named a date {asked} away.")
            if attempt.retry_after_is_date
            else translatable("Retry-After asked for {asked}."),
            # Translators: {effect} is the course's own words for what the server did, such as "charged".
            translatable("Effect on the server: {effect}."),
        ],
        {
            "attempt": title,
            "status_line": f"{attempt.status or '?'} {reason}".strip(),
            "took": _took(attempt),
            "asked": None if attempt.retry_after is None else seconds(attempt.retry_after),
            "effect": effect(attempt) or None,
        },
    )


def _took(attempt: AttemptEvent) -> str | None:
    took = round(attempt.end - attempt.start, 6)
    return seconds(took) if took else None
