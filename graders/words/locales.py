"""A locale is the language of a reader, as a tag such as `ru` or `zh-Hans`. "Language" alone is a programming one."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from babel import Locale

ENGLISH = "en"  # The product's own text is written in it.
_reader: ContextVar[str | Callable[[], str]] = ContextVar("locale", default=ENGLISH)


def current_locale() -> str:
    locale = _reader.get()
    return locale if isinstance(locale, str) else locale()


@contextmanager
def reading_in(locale: str | Callable[[], str]) -> Iterator[None]:
    """A function is asked only when something is worded, for a locale that takes work to find."""
    before = _reader.set(locale)
    try:
        yield
    finally:
        _reader.reset(before)


def terminal_locale() -> str:
    """From the variables that gettext reads, in its order."""
    setting = next(filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))), "C")
    tag = re.split("[:.@]", setting)[0].replace("_", "-")
    return ENGLISH if tag.partition("-")[0] in (ENGLISH, "C", "POSIX") else tag


def closest(wanted: Iterable[str], offered: Sequence[str]) -> str | None:
    """The offered tag that suits the earliest wanted one: `ru-RU` gets `ru`, and `zh-CN` gets `zh-Hans`."""
    for tag in wanted:
        if tag in offered:
            return tag
        if tag == ENGLISH and not any(each.startswith(ENGLISH) for each in offered):
            continue  # without importing Babel
        if found := next((each for each in offered if _writing(each) == _writing(tag)), None):
            return found
    return None


def own_name(locale: str) -> str:
    """What its readers call it."""
    name = conventions(locale).get_display_name() if _parsed(locale) else None
    return name[0].upper() + name[1:] if name else locale


def conventions(locale: str | None = None) -> "Locale":
    """How a locale writes numbers, dates and lists. One that Babel does not know writes them as English does."""
    from babel import Locale

    return _parsed(locale or current_locale()) or Locale(ENGLISH)


@lru_cache(maxsize=256)
def _parsed(tag: str) -> "Locale | None":
    from babel import Locale, UnknownLocaleError

    try:
        return Locale.parse(tag.replace("_", "-"), sep="-")
    except (ValueError, UnknownLocaleError):
        return None


@lru_cache(maxsize=256)
def _writing(tag: str) -> tuple[str, str]:
    """The language and its script. The region does not matter, except that it can imply a script, as in `zh-TW`."""
    from babel.core import get_global, parse_locale

    try:
        language, region, script, *_ = parse_locale(tag.replace("_", "-"), sep="-")
    except ValueError:
        return tag, ""
    likely = get_global("likely_subtags")
    usual = likely.get(f"{language}_{region}") or likely.get(language) or language
    return language, script or parse_locale(usual)[2] or ""
