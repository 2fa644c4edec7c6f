"""What a word is: its stem where words have endings, and its edges where there are no spaces."""

import math
import re
from collections.abc import Callable

from Stemmer import Stemmer

# The vowel that Russian drops before an ending, which its stemmer does not know of.
_FLEETING_VOWEL = re.compile("(?<=...)[\u043e\u0435](?=[\u043a\u0446]$)")
_WORD_LENGTHS = (2, 3)  # in ideographs. A longer term is found by its parts.


def stemmer_for(language: str) -> Callable[[str], str] | None:
    """A stemmer cannot be shared between threads, and is cheap to make."""
    try:
        stem: Callable[[str], str] = Stemmer(language).stemWord
    except KeyError:  # There is none for Chinese, for one.
        return None
    if language != "ru":
        return stem
    # It takes the end of some bare nouns for a verb's ending. A second pass treats their other cases alike.
    return lambda word: _FLEETING_VOWEL.sub("", stem(stem(word)))


def split_ideographs(run: str, course_text: str) -> list[str]:
    """Cuts where the pieces are most common in the course. A lone character between them is only grammar."""
    best: list[tuple[float, list[str]]] = [(0, [])]  # for each beginning of the run, a score and the pieces
    for end in range(1, len(run) + 1):
        cuts = [(best[end - 1][0], [*best[end - 1][1], run[end - 1]])]
        for start in (end - length for length in _WORD_LENGTHS if length <= end):
            score = (end - start) * math.log1p(course_text.count(run[start:end]))
            cuts.append((best[start][0] + score, [*best[start][1], run[start:end]]))
        best.append(max(cuts, key=lambda cut: cut[0]))
    # Characters that are left over side by side are a word that the course lacks.
    spaced = "".join(f" {piece} " if len(piece) > 1 else piece for piece in best[-1][1])
    return [word for word in spaced.split() if len(word) > 1] or [run]
