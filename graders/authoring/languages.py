"""The language of the answer that is being graded, for the few parts of a check that differ by language."""

import re
from typing import TypeVar

from graders.model.source import answer_language

T = TypeVar("T")
_GO_FUNCTION = re.compile(r"^func +(\([^)]*\) *)?([A-Z]\w*)", re.MULTILINE)


def by_language(*, python: T, go: T) -> T:
    """The value for the language of the answer."""
    return go if answer_language.get() == "go" else python


def go_name(starter: str, name: str, *, is_method: bool = False) -> str | None:
    """What a Go starter calls a function, class or method of the checks: FetchJSON, NewBreaker, Get."""
    plain = name.replace("_", "").lower()
    declared = {found.lower(): found for owner, found in _GO_FUNCTION.findall(starter) if bool(owner) == is_method}
    return declared.get(plain) or declared.get(f"new{plain}")
