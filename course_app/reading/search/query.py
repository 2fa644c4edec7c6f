"""From what a reader types to a pattern for each word that matters."""

import re
from collections import defaultdict
from collections.abc import Iterable

from course_app.course.scripts import IDEOGRAPHS, WIDE_PUNCTUATION
from course_app.reading.search.text import Text
from course_app.reading.search.words import split_ideographs, stemmer_for

_SEPARATORS = re.compile(rf"[\s,;?!¿¡\"`“”„«»{WIDE_PUNCTUATION}]+")
_IDEOGRAPHS = re.compile(f"([{IDEOGRAPHS}]+)")
_WORD = re.compile(rf"[^\W{IDEOGRAPHS}]+(?:-[^\W{IDEOGRAPHS}]+)*")
_OUTER_PUNCTUATION = ".:'\u2018()[]{}-\u2013\u2014…"
# The words that make a question of a topic. In other languages, ranking by rare words does this job.
_QUESTION_WORDS = frozenset(
    """a about an and are be can could define did difference do does explain for how how's i in is it me mean means my
    of on or should tell that the there this to use versus vs was we what what's whats when where which who why will
    with work works would you
    в где для зачем и или как какая какие какой когда ли между на нужен нужна нужно о от по почему при с такое
    чем что это""".split()  # noqa: SIM905, RUF001
)
_CHINESE_QUESTION_WORDS = re.compile(
    "为什么|什么时候|什么是|是什么|有什么|什么|怎么样|怎么办|怎么|怎样|如何|为何|哪些|[吗呢]$"
)


class Vocabulary:
    """The words of a course, grouped by their stems, so that `retries` leads to `retry` and `retried`."""

    def __init__(self, texts: Iterable[Text], languages: Iterable[str]) -> None:
        self._text = "\n".join(text.folded for text in texts)
        compounds = set(_WORD.findall(self._text))
        words = compounds | {part for compound in compounds for part in compound.split("-")}
        self._forms: dict[str, dict[str, set[str]]] = {}  # by language, then by stem
        for language in {tag.partition("-")[0].lower() for tag in languages}:
            if stem := stemmer_for(language):
                self._forms[language] = defaultdict(set)
                for word in words:
                    self._forms[language][stem(word.replace("-", ""))].add(word)

    def patterns(self, query: str) -> list[re.Pattern[str]]:
        typed = [part for word in _SEPARATORS.split(Text.of(query).folded) for part in _IDEOGRAPHS.split(word)]
        words = [bare for word in typed if (bare := word.strip(_OUTER_PUNCTUATION))]
        topics = [topic for word in words for topic in self._topics_in(word)]
        return [self._pattern(word) for word in dict.fromkeys(topics or words)]

    def _topics_in(self, word: str) -> list[str]:
        if not _IDEOGRAPHS.match(word):
            return [] if word in _QUESTION_WORDS else [word]
        runs = filter(None, _CHINESE_QUESTION_WORDS.split(word))
        return [topic for run in runs for topic in split_ideographs(run, self._text)]

    def _pattern(self, word: str) -> re.Pattern[str]:
        """The word anywhere, or another form of it as a whole word. A hyphen in it also matches a space, or nothing."""
        by_parts = "[- ]".join(f"(?:{self._alternatives(part)})" for part in word.split("-"))
        return re.compile(f"(?:{by_parts}|{self._alternatives(word.replace('-', ''))})" if "-" in word else by_parts)

    def _alternatives(self, word: str) -> str:
        stems = {language: stem(word) for language in self._forms if (stem := stemmer_for(language))}
        forms = {form for language, stem in stems.items() for form in self._forms[language].get(stem, ())}
        word = re.sub(r"(?<=\d)'?s$", "", word)  # No stemmer knows the plural of a status code.
        # With the flag `a`, a Latin word ends where an ideograph begins.
        whole = (rf"(?{'a' if form.isascii() else 'u'}:{form}\b(?<!\w{form}))" for form in sorted(forms))
        return "|".join([*whole, re.escape(word)])
