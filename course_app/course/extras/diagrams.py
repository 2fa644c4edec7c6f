"""Mermaid diagrams, drawn while the course is read. Readers get an image, so their browsers run nothing."""

import base64
import threading
from functools import cache, lru_cache
from pathlib import Path
from xml.etree import ElementTree

import msgspec
import quickjs
from markupsafe import Markup

from course_app.course.markdown import Report, Tokens, is_fence, line_of, show_as

_BUNDLE = Path(__file__).parents[1] / "vendor" / "libraries.js"
_CPU_SECONDS = 10
_MEMORY_BYTES = 256 * 1024 * 1024
# Mermaid's `auto` theme would need only one image, but leaves light text on light boxes in the dark.
_LIGHT, _DARK = "redux-color", "redux-dark-color"
_WIDEST_FOR_A_PHONE = 560
_FIGURE = Markup(
    '<figure class="diagram {size}" tabindex="0"><picture><source media="(prefers-color-scheme: dark)" srcset="{dark}">'
    '<img src="{light}" alt="{description}" width="{width:.0f}" height="{height:.0f}"></picture></figure>\n'
)
_engine_lock = threading.Lock()


class _Drawing(msgspec.Struct):
    svg: str = ""
    width: float = 0
    height: float = 0
    error: str = ""
    line: int = 1  # of the error

    @property
    def address(self) -> str:
        return f"data:image/svg+xml;base64,{base64.b64encode(self.svg.encode()).decode()}"


def draw_diagrams(tokens: Tokens, report: Report) -> None:
    for token in (token for token in tokens if is_fence(token, "mermaid")):
        drawing = _draw(token.content, _LIGHT)
        if drawing.svg:
            show_as(token, _figure(drawing, _draw(token.content, _DARK), token.content))
        else:
            reason = drawing.error.partition("\n")[0].rstrip(".")
            remedy = "Correct it, or mark the block `text` to show its source."
            report(line_of(token) + drawing.line, f"This diagram cannot be drawn: {reason}.", remedy)


def can_draw(source: str) -> bool:
    return bool(_draw(source, _LIGHT).svg)


def _figure(light: _Drawing, dark: _Drawing, source: str) -> Markup:
    """For a reader who cannot see it, the description is the author's `accDescr`, or else the diagram's source."""
    return _FIGURE.format(
        light=light.address,
        dark=dark.address,
        description=ElementTree.fromstring(light.svg).findtext("{*}desc") or source.strip(),
        width=light.width,
        height=light.height,
        size="wide" if light.width > _WIDEST_FOR_A_PHONE else "narrow",
    )


@lru_cache(maxsize=512)
def _draw(source: str, theme: str) -> _Drawing:
    with _engine_lock:
        engine = _engine()
        try:
            engine.set("result", "{}")
            engine.get("draw")(source, theme)
            while engine.execute_pending_job():
                pass
        except quickjs.JSException as error:  # It reached a limit.
            _engine.cache_clear()
            return _Drawing(error=str(error))
        return msgspec.json.decode(engine.get("result"), type=_Drawing)


@cache
def _engine() -> quickjs.Context:
    """Started for the first diagram, so a course without one does not wait for it."""
    engine = quickjs.Context()
    engine.set_time_limit(_CPU_SECONDS)
    engine.set_memory_limit(_MEMORY_BYTES)
    engine.eval(_BUNDLE.read_text(encoding="utf-8"))
    return engine
