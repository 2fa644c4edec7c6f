"""What a translation must keep of its original: the code, the addresses and the markup."""

import re
from collections import Counter
from collections.abc import Iterator

from course_app.course.markdown import Tokens
from course_app.course.translation.translator import BrokenTranslation, has_words

_WORDED_ATTRIBUTE = re.compile(r"""\s(alt|title)\s*=\s*("[^"]*"|'[^']*')""", re.IGNORECASE)
_EMPHASIS = {"strong_open": "**bold** text", "em_open": "*italic* text", "s_open": "~~struck~~ text"}
_REMEDY = "Translate only the words. Keep the original's code, addresses and markup as they are."
CHANGED_CODE = ("This translation changes the code between backticks.", _REMEDY)


def code_in(text: str) -> set[str]:
    """For text that is not markdown, and whose only markup is backticks."""
    return set(re.findall("`[^`]+`", text))


def verify_code(original: str, translation: str) -> None:
    if code_in(original) != code_in(translation):
        raise BrokenTranslation(*CHANGED_CODE)


def is_worded(tokens: Tokens) -> bool:
    """Whether there is anything to translate, besides code, numbers and bare addresses."""
    return any(
        (token.type in ("text", "image") and has_words(token.content) and not _is_bare_address(tokens, index))
        or (token.type == "html_inline" and _WORDED_ATTRIBUTE.search(token.content))
        for index, token in enumerate(tokens)
    )


def verify_markup(original: Tokens, translation: Tokens) -> None:
    wanted, found = _markup_of(original), _markup_of(translation)
    changes = [
        f"{verb} {', '.join(each)}" for verb, each in (("lacks", wanted - found), ("adds", found - wanted)) if each
    ]
    if changes:
        raise BrokenTranslation(f"This translation {', and '.join(changes)}.", _REMEDY)
    if list(_tags(original)) != list(_tags(translation)):
        raise BrokenTranslation("This translation has its HTML tags in another order.", _REMEDY)


def _is_bare_address(tokens: Tokens, index: int) -> bool:
    return index > 0 and tokens[index - 1].type == "link_open" and tokens[index - 1].info == "auto"


def _markup_of(tokens: Tokens) -> Counter[str]:
    """Code and formulas count once each, since one language repeats a name where another has a pronoun."""
    quoted = {f"the code `{token.content}`" for token in tokens if token.type == "code_inline"}
    quoted |= {f"the formula ${token.content}$" for token in tokens if token.type == "math_inline"}
    found = Counter([*sorted(quoted), *(f"the tag {tag}" for tag in _tags(tokens))])
    for token in tokens:
        if token.type == "link_open":
            found[f"a link to {token.attrs['href']}"] += 1
        elif token.type == "image":
            found[f"the image {token.attrs['src']}"] += 1
            found["an image's description"] += bool(token.content.strip())
        elif token.type == "footnote_ref":
            found[f"the footnote [^{token.meta['label']}]"] += 1
        elif token.type in _EMPHASIS:
            found[_EMPHASIS[token.type]] += 1
    return found


def _tags(tokens: Tokens) -> Iterator[str]:
    for token in tokens:
        if token.type == "html_inline" and not token.content.startswith("<!--"):
            yield " ".join(_WORDED_ATTRIBUTE.sub(r' \1="…"', token.content).split())
