"""Footnotes. Each is shown after the text that refers to it: a lesson, a task, a hint or a definition."""

from collections.abc import Iterator

from markdown_it.token import Token
from markupsafe import Markup

from course_app.course.markdown import Report, Tokens, line_of, markup_token, show_as, with_lines
from course_app.platform.words import say
from graders.words.locales import reading_in

_REFERENCE = Markup('<sup><a href="#note:{name}" id="{id}" role="doc-noteref">[{number}]</a></sup>')
_ITEM = Markup('<li id="note:{name}" value="{number}">')
_WAY_BACK = Markup(' <a href="#ref:{name}" role="doc-backlink" aria-label="{label}">↩\ufe0e</a>')


class Footnotes:
    def __init__(self, tokens: Tokens, prefix: str, locale: str, report: Report) -> None:
        """Takes the definitions out of `tokens`. `prefix` sets these anchors apart from another file's on one page."""
        self._prefix, self._locale = prefix, locale
        self._numbers: dict[str, int] = {}
        definitions = {opening.meta["label"].casefold(): (opening, body) for opening, body in _take_definitions(tokens)}
        self._bodies = {label: body for label, (_, body) in definitions.items()}
        for line, token in with_lines([*tokens, *(token for body in self._bodies.values() for token in body)]):
            if token.type == "footnote_ref":
                self._refer(token, line, report)
        for label, (opening, _) in definitions.items():
            if label not in self._numbers:
                remedy = f"Put `[^{label}]` in the text, or remove the footnote."
                report(line_of(opening), "Nothing refers to this footnote, so it is not shown.", remedy)

    def list_for(self, tokens: Tokens) -> Tokens:
        """The footnotes that these tokens refer to, directly or through another footnote."""
        labels = dict.fromkeys(_labels_in(tokens))
        unread = list(labels)
        for label in unread:
            unread += (new := [each for each in _labels_in(self._bodies[label]) if each not in labels])
            labels |= dict.fromkeys(new)
        if not labels:
            return []
        items = [token for label in sorted(labels, key=self._numbers.__getitem__) for token in self._item(label)]
        return [markup_token(Markup('<ol class="footnotes">'), 1), *items, markup_token(Markup("</ol>\n"), -1)]

    def _item(self, label: str) -> Tokens:
        number, body = self._numbers[label], self._bodies[label]
        name = f"{self._prefix}:{number}"
        end = len(body) - (bool(body) and body[-1].type == "paragraph_close")
        opening = _ITEM.format(name=name, number=number)
        with reading_in(self._locale):
            way_back = _WAY_BACK.format(name=name, label=say("Back to the text"))
        closing = markup_token(Markup("</li>"), -1)
        return [markup_token(opening, 1), *body[:end], markup_token(way_back), *body[end:], closing]

    def _refer(self, token: Token, line: int, report: Report) -> None:
        label = token.meta["label"].casefold()
        if label not in self._bodies:
            token.type, token.content = "text", f"[^{token.meta['label']}]"
            if self._bodies or label.isdigit():  # Otherwise it is more likely part of a regular expression.
                report(line, f"There is no footnote `{label}`.", f"Add a line that begins `[^{label}]:`.")
            return
        is_first = label not in self._numbers
        number = self._numbers.setdefault(label, len(self._numbers) + 1)
        name = f"{self._prefix}:{number}"
        anchor = f"ref:{name}" if is_first else f"ref:{name}:{line}:{token.meta['subId']}"
        show_as(token, _REFERENCE.format(name=name, id=anchor, number=number))
        token.meta["footnote"] = label


def without_references(tokens: Tokens) -> Tokens:
    """For text that is shown away from its footnotes."""
    return [each.copy(children=[t for t in each.children or () if "footnote" not in t.meta]) for each in tokens]


def _labels_in(tokens: Tokens) -> Iterator[str]:
    return (token.meta["footnote"] for _, token in with_lines(tokens) if "footnote" in token.meta)


def _take_definitions(tokens: Tokens) -> list[tuple[Token, Tokens]]:
    definitions: list[tuple[Token, Tokens]] = []
    targets: list[Tokens] = [[]]  # the text, and then each definition that is still open
    for token in tokens:
        if token.type == "footnote_reference_open":
            targets.append([])
            definitions.append((token, targets[-1]))
        elif token.type == "footnote_reference_close":
            targets.pop()
        else:
            targets[-1].append(token)
    tokens[:] = targets[0]
    return definitions
