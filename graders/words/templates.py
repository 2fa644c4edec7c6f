"""A template is a whole sentence or label. Its placeholders stand for numbers, names and quoted text, not clauses."""

from collections.abc import Mapping
from functools import cache
from string import Formatter
from typing import NamedTuple

from graders.words.writing import written


class Plural(NamedTuple):
    """The value named `by` picks a form. English has these two, and a translation as many as its locale needs."""

    by: str
    one: str
    many: str


class InContext(NamedTuple):
    """A label that has several meanings, and so several translations."""

    context: str
    text: str


Template = str | Plural | InContext


def translatable(text: str) -> str:
    """Marks a template for extraction, where it is kept in a table and said later."""
    return text


def original(template: Template, values: Mapping[str, object]) -> str:
    if isinstance(template, Plural):
        return template.one if values[template.by] == 1 else template.many
    return template if isinstance(template, str) else template.text


def fill(text: str, values: Mapping[str, object]) -> str:
    return text.format_map({name: written(values[name]) for name in placeholders(text)})


@cache
def placeholders(template: Template) -> frozenset[str]:
    """Raises ValueError if a brace has no partner."""
    text = template if isinstance(template, str) else template[-1]
    return frozenset(name for _, name, _, _ in Formatter().parse(text) if name is not None)
