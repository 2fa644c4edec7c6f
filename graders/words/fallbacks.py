"""A sentence without a translation stays in its original. A page marks that, so it asks which locale a text is in."""

from collections import Counter
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from typing import TypeVar

from graders.words.locales import current_locale
from graders.words.templates import Template, fill, original

T = TypeVar("T")

AUTHORS = ""  # stands for the locale that an author wrote in, which the engine does not know
_characters: ContextVar[Counter[str] | None] = ContextVar("characters_by_locale", default=None)


def fill_or_fall_back(translation: str | None, template: Template, values: Mapping[str, object], locale: str) -> str:
    """`locale` is that of the template."""
    text = original(template, values)
    if (characters := _characters.get()) is not None:
        # The original's length counts, since some scripts need fewer characters than others.
        characters[current_locale() if translation else locale] += len(text)
    return fill(translation or text, values)


def with_main_locale(word: Callable[[], T]) -> tuple[T, str | None]:
    """The text, and the locale of most of it."""
    before = _characters.set(characters := Counter[str]())
    try:
        return word(), max(characters, key=characters.__getitem__, default=None)
    finally:
        _characters.reset(before)
