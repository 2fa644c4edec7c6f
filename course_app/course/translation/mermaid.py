"""Translates the labels in the source of a Mermaid diagram."""

import re
from collections.abc import Iterator

from course_app.course.extras.diagrams import can_draw
from course_app.course.scripts import unwrapped
from course_app.course.translation.translator import BrokenTranslation, Passage, Translator, has_words

_ARROW = r"(?:<<)?--?(?:>>|>|x|\))[+-]?"
_QUOTED = r'"`?([^"`\n]+)`?"'
_AFTER_COLON = r"^[^:\n]*(?:--|\.\.)[^:\n]*: *(.+)"
_IN_EVERY_KIND = (r"^ *acc(?:Title|Descr) *: *(.+)", r"^ *accDescr *\{\s*([^}]+?)\s*\}", r"^ *title:? +(.+)")
# Each group is a label. Where two patterns match the same text, the first wins.
_LABELS = {
    "sequenceDiagram": (
        r"^ *(?:create +)?(?:participant|actor) .+? as +(.+)",
        r"^ *(?:loop|alt|else|opt|par|and|critical|option|break) +(.+)",
        rf"^ *(?:[Nn]ote |[^:\n]+?{_ARROW})[^:\n]*: *(.+)",
    ),
    "flowchart": (
        r"^ *(?:%%|style|classDef|class|linkStyle|click)\b.*",
        _QUOTED,
        r"\|([^|\n]+)\|",
        r"(?<=\w)[\[({]+[/\\]?([^\])}\n]+?)[/\\]?[\])}]",
        r"(?<![-=.])(?:--|==|-\.) +([^\n]+?) +(?:--|==|\.-)",
        r"^ *subgraph +([^\[\n]+)$",
    ),
    "stateDiagram": (_QUOTED, r"^(?! *(?:classDef|class|style)\b)[^:\n]+:(?!:) *(.+)"),
}
_OTHER_LABELS = (_QUOTED, _AFTER_COLON, r"^ *section +(.+)")
_KIND = re.compile(r"^ *(sequenceDiagram|flowchart|graph|stateDiagram)", re.MULTILINE)
# A name that has no label is shown itself. These find such names, and the statement that gives one a label.
_NAMES = {
    "sequenceDiagram": (
        rf"^ *(?:participant|actor) +(\w+) *$|^ *(\w+) *{_ARROW} *(\w+) *:",
        r"\b{} +as ",
        "participant {} as {}",
    ),
    "flowchart": (r"(\w+) *(?=--|==|-\.)|(?:[-=.]>|---|\|) *(\w+)", r"\b{}[\[({{>@]|subgraph +{}\b", '{}["{}"]'),
    "stateDiagram": (r"(\w+) *(?=-->)|--> *(\w+)", r" as +{}\b|^ *{} *:|state +{}\b", 'state "{1}" as {0}'),
}
_SPECIAL = re.compile(r"<br */?>|#\w+;|([#;\"`|<>()\[\]{}:%])")


def translate_mermaid(source: str, translator: Translator) -> str:
    found = _KIND.search(source)
    kind = found[1].replace("graph", "flowchart") if found else ""
    passages: list[Passage] = []

    def translate(label: str, *, is_drawn: bool = True) -> str | None:
        passages.append(Passage(unwrapped(label), "label of a diagram", "diagram"))
        return translator.translate(passages[-1], _escaped if is_drawn else unwrapped)

    pieces, outside_labels, position = [], [], 0
    for start, end, is_drawn in sorted(_labels(source.replace("\t", " "), kind)):
        label = source[start:end]
        pieces += [source[position:start], translate(label, is_drawn=is_drawn) or label]
        outside_labels.append(source[position:start] + ("" if kind == "flowchart" else "."))
        position = end
    pieces.append(source[position:])
    for name in _names_without_labels("".join([*outside_labels, source[position:]]), kind):
        if translated_name := translate(name):
            pieces.append(f"\n{_NAMES[kind][2].format(name, translated_name)}\n")
    if (translated := "".join(pieces)) == source or can_draw(translated):
        return translated
    flaw = BrokenTranslation("The diagram cannot be drawn with its translated labels.", "Use plainer punctuation.")
    translator.flaws |= {passage.key: flaw for passage in passages}
    return source


def _labels(source: str, kind: str) -> Iterator[tuple[int, int, bool]]:
    taken: set[int] = set()
    for pattern in (r"^ *%%.*", *_IN_EVERY_KIND, *_LABELS.get(kind, _OTHER_LABELS)):
        for match in re.finditer(pattern, source, re.MULTILINE):
            start, end = match.span(match.lastindex or 0)
            if taken.isdisjoint(range(start, end)):
                taken.update(range(start, end))
                if match.lastindex and has_words(match[1]):
                    yield start, start + len(match[1].rstrip()), pattern not in _IN_EVERY_KIND[:2]


def _names_without_labels(source: str, kind: str) -> list[str]:
    if kind not in _NAMES:
        return []
    finder, labelling, _ = _NAMES[kind]
    names = dict.fromkeys(
        name for groups in re.findall(finder, source, re.MULTILINE) for name in groups if has_words(name)
    )
    return [name for name in names if not re.search(labelling.format(name, name, name), source, re.MULTILINE)]


def _escaped(label: str) -> str:
    """Mermaid reads `#59;` as the character with that number, so a label cannot end early."""
    return _SPECIAL.sub(lambda match: f"#{ord(match[1])};" if match[1] else match[0], unwrapped(label))
