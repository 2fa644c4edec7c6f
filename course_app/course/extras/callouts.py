"""The titles of callouts, in the locale of the page that holds them."""

from itertools import pairwise

from course_app.course.markdown import Tokens
from course_app.platform.words import say
from graders.words.locales import reading_in
from graders.words.templates import InContext

_TITLES = {
    "Note": InContext("callout", "Note"),
    "Tip": InContext("callout", "Tip"),
    "Important": InContext("callout", "Important"),
    "Warning": InContext("callout", "Warning"),
    "Caution": InContext("callout", "Caution"),
}


def title_callouts(tokens: Tokens, locale: str) -> None:
    for opening, title in pairwise(tokens):
        if opening.type == "alert_title_open" and title.children:
            with reading_in(locale):
                title.children[0].content = say(_TITLES[title.content])
