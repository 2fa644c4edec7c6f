"""An author's titles and messages, in the reader's locale if the author has translated them."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from graders.model import phrases
from graders.model.events import StepEvent
from graders.model.text import printable
from graders.report.language import CATALOGUES
from graders.words.catalogues import Catalogues
from graders.words.fallbacks import AUTHORS, fill_or_fall_back
from graders.words.templates import Plural, Template
from graders.words.writing import joined, listed, number

_authors: ContextVar[Catalogues | None] = ContextVar("authors_catalogues", default=None)


@contextmanager
def translated_by(catalogues: Catalogues | None) -> Iterator[None]:
    """Without any catalogues, an author's words stay as they were written."""
    before = _authors.set(catalogues)
    try:
        yield
    finally:
        _authors.reset(before)


def as_template(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def counting(noun: str) -> Plural:
    """The template of `rules.count`."""
    one = f"{{count}} {as_template(noun)}"
    many = f"{one}s"
    return Plural(by="count", one=one, many=many)


def label(text: str) -> str:
    """A title or a mark."""
    return _say(as_template(text), {})


def full_title(title: str, parameters: str) -> str:
    return f"{label(title)} ({parameters})" if parameters else label(title)


def worded(text: phrases.Text, limit: int = phrases.MESSAGE_CHARACTERS) -> str:
    return text if isinstance(text, str) else printable(_in_full(text), limit)


def _in_full(text: phrases.Text) -> str:
    from graders.report import events, outcomes  # They quote an author in turn.

    match text:
        case str():
            return text
        case phrases.Sentence(template, values):
            before, words, after = template.partition(template.strip())
            return joined([before, _say(words, {name: _in_full(value) for name, value in values.items()}), after])
        case phrases.Joined(parts, is_list):
            return (listed if is_list else joined)(map(_in_full, parts))
        case phrases.Number(value):
            return number(value)
        case phrases.Count(amount, noun):
            return _say(counting(noun), {"count": amount})
        case phrases.Fault(met):
            return outcomes.name(met)
        case phrases.StepTaken(kind, rows, subject, detail_text, left_open):
            return events.step_taken(
                StepEvent("", 0, kind, rows, subject, detail_text=detail_text, left_open=left_open)
            )


def _say(template: Template, values: dict[str, object]) -> str:
    """The engine's own catalogues come second, since its shared rules and trial runs have such words too."""
    catalogues = _authors.get()
    own = catalogues.find(template, values) if catalogues else None
    return fill_or_fall_back(own or CATALOGUES.find(template, values), template, values, AUTHORS)
