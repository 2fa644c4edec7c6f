"""Fills in templates. Every sentence passes through `say`, so this is the one place that translation has to change.

A template is a whole sentence. Its placeholders stand for numbers, names and quoted text, never for a clause.
"""

from collections.abc import Mapping
from string import Formatter
from typing import NamedTuple

from graders.report.quantities import number


class Plural(NamedTuple):
    """Two templates, of which the value named `by` picks one."""

    by: str
    one: str
    many: str


Template = str | Plural


def say(template: Template, /, **values: object) -> str:
    if isinstance(template, Plural):
        template = template.one if values[template.by] == 1 else template.many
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
