"""An author's HTML tags. Those of the safe subset are paired and written anew, and all others stay text."""

from dataclasses import dataclass
from html.parser import HTMLParser

from markdown_it.token import Token
from markupsafe import Markup

from course_app.course.markdown import Report, Tokens, show_as, with_lines
from course_app.course.safe_html import AUTHORS_TAGS

_EMPTY = {"br", "hr", "img", "wbr"}
_NEED_NO_CLOSING = {"p", "li", "dt", "dd", "tr", "td", "th", "thead", "tbody", "tfoot"}
_SHOW_AS_TEXT = "To show a tag as text, put it in backticks."


class _Tag(HTMLParser):
    name, closes = "", False

    def __init__(self, source: str) -> None:
        super().__init__()
        self.attributes: dict[str, str] = {}
        self.feed(source)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.name, self.attributes = tag, {name: value or "" for name, value in attrs}

    def handle_endtag(self, tag: str) -> None:
        self.name, self.closes = tag, not self.name  # `<br/>` is reported as both an opening and a closing.


@dataclass
class _Found:
    tag: _Tag
    token: Token
    block: Token
    line: int


def read_tags(tokens: Tokens, report: Report) -> None:
    reader = _TagReader(report)
    for block in tokens:
        reader.give_up_from(next((n for n, each in enumerate(reader.open) if each.block.level > block.level), None))
        for line, token in with_lines([block]):
            if token.type == "html_inline":
                reader.read(token, block, line)
    reader.give_up_from(0)


class _TagReader:
    """A tag must close inside the paragraph, list item or quote in which it opens."""

    def __init__(self, report: Report) -> None:
        self.report = report
        self.open: list[_Found] = []
        self.refused: set[str] = set()

    def read(self, token: Token, block: Token, line: int) -> None:
        if token.content.startswith("<!--"):
            token.type, token.content = "text", ""
            return
        token.type = "text"  # until it proves to be sound
        found = _Found(tag := _Tag(token.content), token, block, line)
        if tag.name not in AUTHORS_TAGS:
            # One that has neither a closing tag nor a value is more likely a placeholder, as in /orders/<id>.
            if (tag.closes or any(tag.attributes.values())) and tag.name not in self.refused:
                self.refused.add(tag.name)
                remedy = f"Use markdown, or one of: {', '.join(sorted(AUTHORS_TAGS))}. {_SHOW_AS_TEXT}"
                self.report(line, f"The tag `<{tag.name}>` is not allowed, and is shown as text.", remedy)
        elif tag.name in _EMPTY:
            self._accept(found)
        elif tag.closes:
            self._close(found)
        else:
            self.open.append(found)

    def give_up_from(self, index: int | None) -> None:
        while index is not None and len(self.open) > index:
            if (found := self.open.pop()).tag.name in _NEED_NO_CLOSING:
                self._accept(found)
            else:
                remedy = f"Close it with `</{found.tag.name}>`. {_SHOW_AS_TEXT}"
                self.report(found.line, f"This `<{found.tag.name}>` is never closed, and is shown as text.", remedy)

    def _close(self, closing: _Found) -> None:
        name, block = closing.tag.name, closing.block
        index = next((n for n in reversed(range(len(self.open))) if self.open[n].tag.name == name), None)
        if index is None or self.open[index].block.level < block.level - (block.type == "inline"):
            self.report(closing.line, f"This `</{name}>` closes nothing.", f"Remove it. {_SHOW_AS_TEXT}")
            return
        self.give_up_from(index + 1)
        opening = self.open.pop()
        self._accept(opening)
        self._accept(closing)
        if opening.token.type == "link_open":
            closing.token.type, closing.token.tag, closing.token.nesting = "link_close", "a", -1
        # The markdown between the two tags belongs to one element with them.
        opening.block.meta["opens"] = opening.block.meta.get("opens", 0) + 1
        block.meta["opens"] = block.meta.get("opens", 0) - 1

    def _accept(self, found: _Found) -> None:
        tag, token = found.tag, found.token
        allowed = {name: value for name, value in tag.attributes.items() if name in AUTHORS_TAGS[tag.name]}
        for name in sorted(tag.attributes.keys() - allowed.keys()):
            self.report(found.line, f"The attribute `{name}` of `<{tag.name}>` is not allowed.", "Remove it.")
        token.content = " " if tag.name in ("br", "td", "th", "li") else ""
        token.meta["is_authors_html"] = True
        # Images and links become markdown's own, so that their addresses are resolved and verified in the same way.
        if tag.name == "img":
            token.type, token.tag, token.attrs = "image", "img", {"src": "", **allowed}
            token.content = allowed.get("alt", "")
            token.children = [Token("text", "", 0, content=token.content)]
        elif "href" in allowed:
            token.type, token.tag, token.nesting, token.attrs = "link_open", "a", 1, {**allowed}
        else:
            attributes = Markup().join(Markup(' {}="{}"').format(*each) for each in allowed.items())
            show_as(token, Markup("</{}>" if tag.closes else "<{}{}>").format(tag.name, attributes))
        if anchor := allowed.get("id") or allowed.get("name"):
            token.meta["anchor"] = anchor
