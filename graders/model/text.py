"""Learner-made text, fit to store and to show, and the same on every run."""

import re

ADDRESS = re.compile(r"0x[0-9a-f]{9,16}\b")
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]")


def encodable(text: str) -> str:
    return str.encode(text, errors="backslashreplace").decode()


def printable(text: str, limit: int) -> str:
    # Addresses are masked before the cut, which could otherwise fall inside one.
    text = ADDRESS.sub("0x…", encodable(text[: 4 * limit + 20]))
    text = UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)
    return text if len(text) <= limit else f"{text[:limit]}…"
