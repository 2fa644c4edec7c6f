"""Finding and ranking the passages of a course that answer a query."""

import math
import re
from dataclasses import dataclass, field
from functools import lru_cache

from flask import url_for
from markupsafe import Markup

from course_app.course.model import Course, CourseExercise, Lesson, Term
from course_app.reading.search.query import Vocabulary
from course_app.reading.search.text import Text
from graders.words.locales import ENGLISH

MAX_QUERY_CHARACTERS = 200
MAX_RESULTS = 40


@dataclass(frozen=True)
class Result:
    source: Lesson | CourseExercise | Term
    title: Markup
    excerpt: Markup
    url: str


@dataclass(frozen=True)
class Results:
    best: list[Result] = field(default_factory=list)
    total: int = 0
    is_partial: bool = False  # No passage has every word, so these have only some.


@dataclass(frozen=True, eq=False)
class _Passage:
    source: Lesson | CourseExercise | Term
    url: str
    title: Text
    prose: Text  # Excerpts come from here, since code and tables are unreadable once their lines are joined.
    whole: Text  # the title and all the text under it


def find(course: Course, query: str) -> Results:
    passages, vocabulary = _index(course)
    words = vocabulary.patterns(query)
    holders = [{passage for passage in passages if word.search(passage.whole.folded)} for word in words]
    if not any(holders):
        return Results()
    complete = set.intersection(*holders)
    matching = complete or set.union(*holders)

    def rank(passage: _Passage) -> tuple[float, int]:
        rarity = sum(math.log(len(passages) / len(group)) for group in holders if passage in group)
        return rarity, _prominence(passage, words)

    best = sorted((passage for passage in passages if passage in matching), key=rank, reverse=True)[:MAX_RESULTS]
    any_word = re.compile("|".join(word.pattern for word in words))
    results = [Result(p.source, p.title.marked(any_word), p.prose.excerpt(any_word), p.url) for p in best]
    return Results(results, len(matching), is_partial=not complete)


def _prominence(passage: _Passage, words: list[re.Pattern[str]]) -> int:
    title, prose = passage.title.folded, passage.prose.folded
    phrase = re.compile("[- ]?".join(word.pattern for word in words))
    by_word = sum(10 * bool(word.search(title)) + min(len(word.findall(prose)), 5) for word in words)
    return by_word + 20 * bool(phrase.fullmatch(title)) + 5 * bool(phrase.search(prose))


@lru_cache(maxsize=24)
def _index(course: Course) -> tuple[list[_Passage], Vocabulary]:
    passages = []

    def add(source: Lesson | CourseExercise | Term, url: str, title: str, prose: str, text: str) -> None:
        passages.append(_Passage(source, url, Text.of(title), Text.of(prose), Text.of(f"{title}\n{text}")))

    for lesson in course.lessons.values():
        for section in lesson.sections:
            url = url_for("reading.lesson", lesson_id=lesson.id, _anchor=section.slug if section.level > 1 else None)
            add(lesson, url, section.title, section.prose, section.text)
    for exercise in course.exercises.values():
        url = url_for("workbench.exercise", exercise_id=exercise.id)
        text = "\n".join(task.text for task in exercise.tasks.values())
        add(exercise, url, exercise.title, exercise.tasks["python"].prose, text)
    for term in course.glossary.values():
        add(term, url_for("reading.glossary", _anchor=term.slug), term.title, term.prose, term.text)
    # Code and the terms of the trade are English in every language.
    languages = [ENGLISH, course.language, *(passage.source.language for passage in passages)]
    return passages, Vocabulary((passage.whole for passage in passages), languages)
