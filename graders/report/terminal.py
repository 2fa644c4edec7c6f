"""A verdict for the terminal. click drops the colours where the output is not one."""

import textwrap
from collections.abc import Iterator

from click import style

from graders.model.text import printable
from graders.model.verdict import CheckResult, Timeline, Verdict
from graders.report.crowd import load
from graders.report.quantities import count
from graders.report.story import tell
from graders.report.wording import moment, title

_COLOURS = {"passed": "green", "failed": "red", "error": "yellow", "skipped": "bright_black"}
_LABELS = {"passed": "PASS", "failed": "FAIL", "error": "ERROR", "skipped": "SKIP"}


def report(verdict: Verdict, file: str, source: str = "", *, every_timeline: bool = False) -> str:
    """The first failure in full, with its timeline, and then the other checks."""
    if verdict.status == "error":
        return brief_report(verdict, file)
    timelines = {timeline.check: timeline for timeline in verdict.history}
    first = first_failure(verdict)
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


def brief_report(verdict: Verdict, file: str) -> str:
    """The headline and the first failure's message, for one file among many."""
    lines = [_headline(verdict, file)]
    if verdict.status == "error":
        lines.append(_indented(verdict.error or "The grader failed. That is not the fault of this code."))
    elif first := first_failure(verdict):
        lines.append(_indented(f"{first.name}: {first.message}"))
    return "\n".join(lines)


def first_failure(verdict: Verdict) -> CheckResult | None:
    return next((check for check in verdict.checks if not check.passed and not check.skipped), None)


def _in_words(timeline: Timeline) -> list[str]:
    """The text equivalent of the pictures, with the times in a column."""
    story = tell(timeline)
    width = max((len(moment(line.at)) for line in story), default=0)
    lines = []
    for line in story:
        text = line.text.replace("\n", "\n" + " " * (width + 2))
        if line.kind == "broke":
            text = style(f">> {text}", fg="red", bold=True)
        lines.append(f"{moment(line.at):>{width}}  {text}")
    if crowd_load := load(timeline):
        lines.append(crowd_load.text)
    return lines


def _headline(verdict: Verdict, file: str) -> str:
    passed = sum(check.passed for check in verdict.checks)
    tally = "not graded" if verdict.status == "error" else f"{passed} of {count(len(verdict.checks), 'check')} passed"
    return f"{_label(verdict.status)}  {style(file, bold=True)}: {tally}"


def _in_brief(check: CheckResult) -> Iterator[str]:
    state = "passed" if check.passed else "skipped" if check.skipped else "failed"
    yield f"{_label(state)}  {title(check)}{' (hidden)' if check.hidden else ''}"
    if state == "failed":
        yield _indented(check.message)


def _in_full(check: CheckResult, timeline: Timeline | None, file: str, source: str) -> Iterator[str]:
    yield from _in_brief(check)
    if check.traceback:
        yield "\n" + _indented(check.traceback.rstrip())
    elif check.line and (code := source.split("\n")[check.line - 1 : check.line]):
        yield "\n" + _indented(f"{file}:{check.line}: {printable(code[0].strip(), 200)}")
    if timeline and (words := _in_words(timeline)):
        yield "\n" + _indented("\n".join(words))
    if check.see and not check.passed and not check.skipped:
        yield "\n" + _indented(f"The rule is taught at /lessons/{check.see}")


def _label(state: str) -> str:
    return style(_LABELS[state], fg=_COLOURS[state], bold=True)


def _indented(text: str) -> str:
    return textwrap.indent(text, " " * 6)
