"""Fills in templates. Every sentence passes through `say`, so this is the one place that translation has to change.

A template is a whole sentence. Its placeholders stand for numbers, names and quoted text, never for a clause.
"""

from collections.abc import Mapping
from pathlib import Path

from graders.model.source import answer_language
from graders.report.go_wording import IN_GO
from graders.words.catalogues import Catalogues
from graders.words.fallbacks import fill_or_fall_back
from graders.words.locales import ENGLISH
from graders.words.templates import Template, placeholders
from graders.words.writing import paragraph

TRANSLATIONS = Path(__file__).with_name("translations")
CATALOGUES = Catalogues.in_folder(TRANSLATIONS)


def say(template: Template, /, **values: object) -> str:
    if answer_language.get() == "go" and isinstance(template, str):
        template = IN_GO.get(template, template)
    return fill_or_fall_back(CATALOGUES.find(template, values), template, values, ENGLISH)


def say_all(templates: list[Template], values: Mapping[str, object]) -> str:
    """A paragraph. It leaves out each sentence that needs a value which is None or empty."""
    known = {name for name, value in values.items() if value not in (None, ())}
    return paragraph(say(template, **values) for template in templates if placeholders(template) <= known)


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
