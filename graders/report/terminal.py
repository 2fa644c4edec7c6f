"""A presented verdict, laid out for the terminal. click drops the colours where the output is not one.

It reads what `present` gives, so a verdict from the API prints just as a local one does.
"""

import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from click import style
from msgspec import Struct, convert

from graders.model.text import printable
from graders.model.verdict import SOURCE_CHECK, Status
from graders.report.language import say
from graders.report.line import Line
from graders.report.quantities import moment
from graders.words.templates import Plural, translatable
from graders.words.writing import columns

_COLOURS = {"passed": "green", "failed": "red", "error": "yellow", "skipped": "bright_black"}
_LABELS = {
    # Translators: PASS, FAIL, ERROR and SKIP begin the lines of the terminal's report. Keep them short.
    "passed": translatable("PASS"),
    "failed": translatable("FAIL"),
    "error": translatable("ERROR"),
    "skipped": translatable("SKIP"),
}
_TALLY = Plural("total", "{file}: {passed} of {total} check passed", "{file}: {passed} of {total} checks passed")
_ALL_GRADED = Plural(
    "files", "{files} file: {passed} passed, {failed} failed.", "{files} files: {passed} passed, {failed} failed."
)
_SOME_NOT_GRADED = Plural(
    "files",
    "{files} file: {passed} passed, {failed} failed, {not_graded} not graded.",
    "{files} files: {passed} passed, {failed} failed, {not_graded} not graded.",
)


class _Check(Struct):
    name: str
    passed: bool
    message: str
    title: str = ""
    hidden: bool = False
    skipped: bool = False
    see: str = ""
    line: int | None = None
    traceback: str = ""

    @property
    def state(self) -> str:
        return "passed" if self.passed else "skipped" if self.skipped else "failed"


class _Load(Struct):
    text: str


class _Timeline(Struct):
    check: str
    story: list[Line]
    load: _Load | None = None


class _Presented(Struct):
    status: Status
    checks: list[_Check]
    history: list[_Timeline]
    error: str = ""

    @property
    def first_failure(self) -> _Check | None:
        return next((check for check in self.checks if check.state == "failed"), None)


def report(presented: Mapping[str, Any], file: str, source: str = "", *, every_timeline: bool = False) -> str:
    """The first failure in full, with its timeline, and then the other checks."""
    verdict = convert(presented, _Presented)
    if verdict.status == "error":
        return brief_report(presented, file)
    timelines = {timeline.check: timeline for timeline in verdict.history}
    first = verdict.first_failure
    lines = [_headline(verdict, file), ""]
    if first:
        lines += [*_in_full(first, timelines.get(first.name), file, source), ""]
    for check in verdict.checks:
        if check is first:
            continue
        if every_timeline:
            lines += [*_in_full(check, timelines.get(check.name), file, source), ""]
        else:
            lines += _in_brief(check)
    return "\n".join(lines).rstrip()


def brief_report(presented: Mapping[str, Any], file: str) -> str:
    """The headline and the first failure's message, for one file among many."""
    verdict = convert(presented, _Presented)
    lines = [_headline(verdict, file)]
    if verdict.status == "error":
        lines.append(_indented(verdict.error or say("The grader failed. This code did not cause that.")))
    elif first := verdict.first_failure:
        lines.append(_indented(f"{first.name}: {first.message}"))
    return "\n".join(lines)


def summary(statuses: Counter[Status]) -> str:
    """Of several files."""
    counts = {"passed": statuses["passed"], "failed": statuses["failed"], "not_graded": statuses["error"]}
    return say(_SOME_NOT_GRADED if statuses["error"] else _ALL_GRADED, files=statuses.total(), **counts)


def _in_words(timeline: _Timeline) -> list[str]:
    """The text equivalent of the pictures, with the times in a column."""
    width = max((columns(moment(line.at)) for line in timeline.story), default=0)
    lines = []
    for line in timeline.story:
        text = line.text.replace("\n", "\n" + " " * (width + 2))
        if line.kind == "broke":
            text = style(f">> {text}", fg="red", bold=True)
        time = moment(line.at)
        lines.append(f"{_padding(time, width)}{time}  {text}")
    return [*lines, timeline.load.text] if timeline.load else lines


def _headline(verdict: _Presented, file: str) -> str:
    counted = [check for check in verdict.checks if check.name != SOURCE_CHECK] or verdict.checks
    template = translatable("{file}: not graded") if verdict.status == "error" else _TALLY
    tally = say(template, file=style(file, bold=True), passed=sum(each.passed for each in counted), total=len(counted))
    return f"{_label(verdict.status)}  {tally}"


def _in_brief(check: _Check) -> Iterator[str]:
    title = check.title or check.name
    title = say("{title} (hidden)", title=title) if check.hidden else title
    yield f"{_label(check.state)}  {title}"
    if check.state == "failed":
        yield _indented(check.message)


def _in_full(check: _Check, timeline: _Timeline | None, file: str, source: str) -> Iterator[str]:
    yield from _in_brief(check)
    if check.traceback:
        yield "\n" + _indented(check.traceback.rstrip())
    elif check.line and (code := source.split("\n")[check.line - 1 : check.line]):
        yield "\n" + _indented(f"{file}:{check.line}: {printable(code[0].strip(), 200)}")
    if timeline and (words := _in_words(timeline)):
        yield "\n" + _indented("\n".join(words))
    if check.see and check.state == "failed":
        link = f"/lessons/{check.see}"
        yield "\n" + _indented(say("The rule is taught at {link}", link=link))


def _label(state: str) -> str:
    label = say(_LABELS[state])
    return style(label, fg=_COLOURS[state], bold=True) + _padding(label, _label_width())


def _label_width() -> int:
    """Of the labels that a check can have, so that the titles after them line up."""
    return max(columns(say(_LABELS[state])) for state in ("passed", "failed", "skipped"))


def _padding(text: str, width: int) -> str:
    return " " * (width - columns(text))


def _indented(text: str) -> str:
    return textwrap.indent(text, " " * (_label_width() + 2))
