"""From what a reader types to a pattern for each word that matters."""

import re
from collections import defaultdict
from collections.abc import Iterable

from Stemmer import Stemmer

from course_app.reading.search.text import Text

_SEPARATORS = re.compile(r"[\s,;?!¿¡\"`“”«»、。]+")
_OUTER_PUNCTUATION = ".:'\u2018()[]{}-\u2013\u2014…"
# The words that make an English question of a topic. In other languages, ranking by rare words does this job.
_QUESTION_WORDS = frozenset(
    """a about an and are be can could define did difference do does explain for how how's i in is it me mean means my
    of on or should tell that the there this to use versus vs was we what what's whats when where which who why will
    with work works would you""".split()  # noqa: SIM905
)


class Vocabulary:
    """The words of a course, grouped by their stems, so that `retries` leads to `retry` and `retried`."""

    def __init__(self, texts: Iterable[Text], languages: Iterable[str]) -> None:
        words = {word for text in texts for word in re.findall(r"\w+", text.folded)}
        self._forms: dict[str, dict[str, set[str]]] = {}  # by language, then by stem
        for language in {tag.partition("-")[0].lower() for tag in languages}:
            try:
                stemmer = Stemmer(language)
            except KeyError:  # There is none for Chinese, for one.
                continue
            self._forms[language] = defaultdict(set)
            for word in words:
                self._forms[language][stemmer.stemWord(word)].add(word)

    def patterns(self, query: str) -> list[re.Pattern[str]]:
        typed = [word for word in _SEPARATORS.split(Text.of(query).folded) if word]
        words = [bare for word in typed if (bare := word.strip(_OUTER_PUNCTUATION))]
        topics = [word for word in words if word not in _QUESTION_WORDS]
        return [self._pattern(word) for word in dict.fromkeys(topics or words)]

    def _pattern(self, word: str) -> re.Pattern[str]:
        """The word anywhere, or another form of it as a whole word. A hyphen in it also matches a space."""
        return re.compile("[- ]".join(f"(?:{'|'.join(self._alternatives(part))})" for part in word.split("-")))

    def _alternatives(self, word: str) -> list[str]:
        # A stemmer cannot be shared between threads, and is cheap to make.
        forms = {form for tag, stems in self._forms.items() for form in stems.get(Stemmer(tag).stemWord(word), ())}
        word = re.sub(r"(?<=\d)'?s$", "", word)  # No stemmer knows the plural of a status code.
        return [*(rf"{form}\b(?<!\w{form})" for form in sorted(forms)), re.escape(word)]
