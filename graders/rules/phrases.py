"""Words for an author's own messages. Each is English here, and a verdict keeps its facts for other locales."""

from math import isfinite

from graders.authoring.messages.recording import fact
from graders.authoring.record import Request
from graders.model.phrases import Count, Fault, Number


def fault(attempt: Request) -> str:
    """What an attempt met, to follow "after": "a 503", "a reset connection"."""
    return fact(Fault(attempt.met))


def number(value: float) -> str:
    """As a person would say it: 7, 0.4, 12.35, 0.002."""
    return fact(Number(float(value))) if isfinite(value) else str(float(value))


def count(amount: int, noun: str) -> str:
    """As in "1 attempt" and "2 attempts"."""
    can_be_stored = type(amount) is int and amount.bit_length() < 64
    return fact(Count(amount, noun)) if can_be_stored else f"{amount:,} {noun}{'' if amount == 1 else 's'}"
