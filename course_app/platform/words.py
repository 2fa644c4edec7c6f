"""The site's own sentences in the reader's locale, for Python and for templates."""

import json
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from markupsafe import Markup

from course_app.platform.settings import PACKAGE
from graders.words.catalogues import Catalogues
from graders.words.locales import ENGLISH, conventions, current_locale, own_name
from graders.words.templates import InContext, Plural, Template, translatable
from graders.words.writing import decimal, list_separator, listed, percent, written

if TYPE_CHECKING:
    from flask import Flask

TRANSLATIONS = PACKAGE / "translations"
CATALOGUES = Catalogues.in_folder(TRANSLATIONS)
say = CATALOGUES.say


def say_html(template: Template, /, **values: object) -> Markup:
    """For a template that holds markup. Its values are escaped, unless they are markup themselves."""
    return Markup(CATALOGUES.translate(template, values)).format_map({name: written(values[name]) for name in values})


def for_scripts(locale: str) -> str:
    """The part of a catalogue that JavaScript says, for static/js/words.js. Gettext's plural rule is JavaScript too."""
    if not (catalogue := CATALOGUES.of(locale)):
        return ""
    translations = {"\x04".join(filter(None, key)): forms for key, forms in catalogue.for_scripts.items()}
    written_out = json.dumps(translations, ensure_ascii=False)
    return f"window.catalogue = {{ formFor: (n) => Number({catalogue.plural_rule}), translations: {written_out} }};"


def date_and_time(moment: datetime) -> str:
    """With the weekday and the name of its time zone."""
    if current_locale() == ENGLISH:
        return f"{moment:%a} {moment.day} {moment:%b %Y, %H:%M %Z}"  # the day first, which no reader can misread
    from babel.dates import format_skeleton, get_datetime_format

    locale = conventions()
    day, time = (format_skeleton(skeleton, moment, locale=locale) for skeleton in ("yMMMEd", "Hm"))
    return f"{str(get_datetime_format('short', locale)).format(time, day)} {moment:%Z}"


def day(moment: datetime) -> str:
    from babel.dates import format_date

    return format_date(moment, locale=conventions())


def ago(age: timedelta) -> str:
    from babel.dates import format_timedelta

    return format_timedelta(-abs(age), threshold=2, add_direction=True, locale=conventions())


def offer_words(app: "Flask") -> None:
    for each in (say, say_html, translatable, Plural, InContext, current_locale, own_name, list_separator):
        app.add_template_global(each)
    for each_filter in (written, decimal, percent, listed, date_and_time, day, ago):
        app.add_template_filter(each_filter)
