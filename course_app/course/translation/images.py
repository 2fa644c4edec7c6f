"""Translates the labels of an SVG image."""

from collections.abc import Iterator
from pathlib import Path
from xml.dom import minidom
from xml.parsers.expat import ExpatError

from course_app.course.scripts import unwrapped
from course_app.course.translation.translator import Passage, Translator, has_words

_HOLD_TEXT = ("text", "title", "desc", "foreignObject")


def translate_svg(path: Path, translator: Translator) -> bytes | None:
    """None if the original is to be served: it has no translated label, or is not XML."""
    try:
        image = minidom.parseString(path.read_bytes())
        labels = [label for label in _labels(image, is_shown=False) if has_words(label.data)]
    except (OSError, ExpatError, LookupError, ValueError, RecursionError):
        return None
    is_translated = False
    for label in labels:
        passage = Passage(unwrapped(label.data), f"label in {path.name}, where there is little room", "diagram")
        if translation := translator.translate(passage, unwrapped):
            label.data, is_translated = label.data.replace(label.data.strip(), translation), True
            if isinstance(label.parentNode, minidom.Element):
                label.parentNode.setAttribute("xml:lang", translator.locale)  # It selects the font.
    return image.toxml("utf-8") if is_translated else None


def _labels(node: minidom.Document | minidom.Element, *, is_shown: bool) -> Iterator[minidom.Text]:
    for child in node.childNodes:
        if isinstance(child, minidom.Element) and child.localName not in ("style", "script"):
            yield from _labels(child, is_shown=is_shown or child.localName in _HOLD_TEXT)
        elif is_shown and child.nodeType == child.TEXT_NODE:
            yield child
