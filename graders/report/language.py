"""Fills in templates. Every sentence passes through `say`, so this is the one place that translation has to change.

A template is a whole sentence. Its placeholders stand for numbers, names and quoted text, never for a clause.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from string import Formatter
from typing import NamedTuple

from graders.model.source import Language
from graders.report.go_wording import IN_GO
from graders.report.quantities import number

_code_language: ContextVar[Language] = ContextVar("code_language", default="python")


class Plural(NamedTuple):
    """Two templates, of which the value named `by` picks one."""

    by: str
    one: str
    many: str


Template = str | Plural


@contextmanager
def about_code_in(language: Language) -> Iterator[None]:
    before = _code_language.set(language)
    try:
        yield
    finally:
        _code_language.reset(before)


def say(template: Template, /, **values: object) -> str:
    if isinstance(template, Plural):
        template = template.one if values[template.by] == 1 else template.many
    if _code_language.get() == "go":
        template = IN_GO.get(template, template)
    return template.format_map({name: _written(value) for name, value in values.items()})


def placeholders(template: Template) -> set[str]:
    text = template.many if isinstance(template, Plural) else template
    return {name for _, name, _, _ in Formatter().parse(text) if name}


def say_all(templates: list[Template], values: Mapping[str, object]) -> str:
    """A paragraph. It leaves out each sentence that needs a value which is None or empty."""
    known = {name for name, value in values.items() if value not in (None, ())}
    return " ".join(say(template, **values) for template in templates if placeholders(template) <= known)


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def _written(value: object) -> str:
    if isinstance(value, tuple | list):
        return ", ".join(map(_written, value))
    if isinstance(value, int):
        return f"{value:,}"
    return number(value) if isinstance(value, float) else str(value)
