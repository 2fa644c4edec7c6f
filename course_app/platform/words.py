"""The site's own sentences in the reader's locale, for Python and for templates."""

from datetime import datetime
from typing import TYPE_CHECKING

from markupsafe import Markup

from course_app.platform.settings import PACKAGE
from graders.words.catalogues import Catalogues
from graders.words.locales import ENGLISH, conventions, current_locale
from graders.words.templates import InContext, Plural, Template, translatable
from graders.words.writing import decimal, listed, written

if TYPE_CHECKING:
    from flask import Flask

CATALOGUES = Catalogues(PACKAGE / "translations")
say = CATALOGUES.say


def say_html(template: Template, /, **values: object) -> Markup:
    """For a template that holds markup. Its values are escaped, unless they are markup themselves."""
    return Markup(CATALOGUES.translate(template, values)).format_map({name: written(values[name]) for name in values})


def date_and_time(moment: datetime) -> str:
    """With the weekday and the name of its time zone."""
    if current_locale() == ENGLISH:
        return f"{moment:%a} {moment.day} {moment:%b %Y, %H:%M %Z}"  # the day first, which no reader can misread
    from babel.dates import format_skeleton, get_datetime_format

    locale = conventions()
    day, time = (format_skeleton(skeleton, moment, locale=locale) for skeleton in ("yMMMEd", "Hm"))
    return f"{str(get_datetime_format('short', locale)).format(time, day)} {moment:%Z}"


def offer_words(app: "Flask") -> None:
    for each in (say, say_html, translatable, Plural, InContext, current_locale):
        app.add_template_global(each)
    for each_filter in (written, decimal, listed):
        app.add_template_filter(each_filter)
