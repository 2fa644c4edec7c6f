"""Assessing an answer to a quick check."""

import re
import unicodedata
from typing import Annotated

from msgspec import Meta, Struct

from course_app.course.model import Quiz
from course_app.platform.words import say
from graders.words.templates import translatable

# A number as people type it, with a decimal point or comma, and perhaps a word after it.
_TYPED_NUMBER = re.compile(r"(?P<number>-?[0-9]+(?:[.,][0-9]+)?)\s*(?P<unit>[^\s0-9.。]*)[.。]?")
# Translators: Every way in which a reader may type "seconds" after a number, with spaces between them.
_SECONDS = translatable("s sec secs second seconds")


class QuizAnswer(Struct, forbid_unknown_fields=True):
    choices: Annotated[frozenset[int], Meta(max_length=100)] = frozenset()  # counted from 0
    text: Annotated[str, Meta(max_length=10_000)] = ""


class Assessment(Struct):
    right: bool
    message: str
    notes: dict[int, str]  # HTML, for the choices picked
    explanation: str = ""  # HTML


class UnfitAnswer(ValueError):
    """The answer does not fit this kind of question, so it is neither right nor wrong."""


def assess(quiz: Quiz, answer: QuizAnswer) -> Assessment:
    if quiz.kind == "typed":
        return _assess_text(quiz, answer.text)
    if not answer.choices or not answer.choices <= set(range(len(quiz.choices))):
        raise UnfitAnswer(say("Pick from the choices shown."))
    if quiz.kind == "one" and len(answer.choices) > 1:
        raise UnfitAnswer(say("Pick one answer."))

    wanted = {index for index, choice in enumerate(quiz.choices) if choice.right}
    if wrong := answer.choices - wanted:
        return Assessment(False, say("Not quite."), _notes(quiz, wrong))
    if answer.choices != wanted:
        return Assessment(False, say("Right so far, but there is more to pick."), {})
    return Assessment(True, say("Right."), _notes(quiz, answer.choices), str(quiz.explanation))


def same_output(one: str, other: str) -> bool:
    """Compares two outputs. Spacing matters only where it separates two words or numbers."""
    return _words(one) == _words(other)


def _assess_text(quiz: Quiz, text: str) -> Assessment:
    if not text.strip():
        raise UnfitAnswer(say("Type what the code prints."))
    if quiz.snippet and predicts(text, quiz.snippet.output or ""):
        return Assessment(True, say("Right."), {}, str(quiz.explanation))
    if foreseen := next((choice for choice in quiz.choices if predicts(text, choice.text)), None):
        return Assessment(False, say("Not quite."), {}, str(foreseen.explanation))
    return Assessment(False, say("Not quite. Follow the code line by line, and type only what it prints."), {})


def predicts(text: str, output: str) -> bool:
    """Whether the typed text stands for this output. NFKC turns full-width digits and signs into plain ones."""
    text, output = (unicodedata.normalize("NFKC", each).strip() for each in (text, output))
    if same_output(text, output):
        return True
    typed = _TYPED_NUMBER.fullmatch(text)
    if not typed or not re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", output):
        return False
    if typed["unit"] and typed["unit"].casefold() not in f"{_SECONDS} {say(_SECONDS)}".split():
        return False
    number = typed["number"].replace(",", ".")
    # Code prints 7 and 7.0 differently, but 7 s and 7.0 s are the same time.
    return number == output or (bool(typed["unit"]) and number.removesuffix(".0") == output.removesuffix(".0"))


def _notes(quiz: Quiz, picked: frozenset[int]) -> dict[int, str]:
    return {index: str(quiz.choices[index].explanation) for index in sorted(picked)}


def _words(text: str) -> list[str]:
    return re.findall(r"\w+|\S", unicodedata.normalize("NFC", text))
