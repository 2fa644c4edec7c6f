"""A batch's results for a spreadsheet and for a CI server."""

from collections.abc import Sequence
from xml.etree import ElementTree

from course_app.batch.files import Graded
from course_app.platform.spreadsheet import Cell
from graders.model.verdict import SOURCE_CHECK, CheckResult, Verdict
from graders.report import checks
from graders.report.defects import explain_with_place


def table(batch: Sequence[Graded]) -> list[list[Cell]]:
    """A header, then a row a file. A file that was not graded has no score, not a score of 0."""
    names = list(dict.fromkeys(c.name for one in batch for c in one.verdict.checks if c.name != SOURCE_CHECK))
    rows: list[list[Cell]] = [["file", "status", "score", "first_failure", "message", *names]]
    for one in batch:
        verdict, first = one.verdict, one.verdict.first_failure
        if verdict.status == "error":
            rows.append([one.file.name, "error", None, None, explain_with_place(verdict.defect), *[None] * len(names)])
            continue
        passed = {check.name: int(check.passed) for check in verdict.checks}
        failure = [first.name, checks.gist(first)] if first else [None, None]
        rows.append([one.file.name, verdict.status, round(verdict.score * 100, 1), *failure, *map(passed.get, names)])
    if any(one.file.student for one in batch):
        for row, student in zip(rows, ["student", *(one.file.student for one in batch)], strict=True):
            row.append(student)
    return rows


def junit_xml(exercise: str, batch: Sequence[Graded]) -> bytes:
    """A test suite for each file and a test case for each check."""
    root = ElementTree.Element("testsuites", name=exercise)
    for one in batch:
        suite = ElementTree.SubElement(root, "testsuite", name=one.file.name)
        _add_cases(suite, one.file.name, one.verdict)
        _add_counts(suite)
    _add_counts(root)
    ElementTree.indent(root)
    xml: bytes = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
    return xml + b"\n"


def _add_cases(suite: ElementTree.Element, file: str, verdict: Verdict) -> None:
    if verdict.status == "error":
        case = ElementTree.SubElement(suite, "testcase", classname=file, name="grading")
        ElementTree.SubElement(case, "error", message=explain_with_place(verdict.defect))
        return
    for check in verdict.checks:
        case = ElementTree.SubElement(suite, "testcase", classname=file, name=check.name)
        if not check.passed:
            outcome = ElementTree.SubElement(
                case, "skipped" if check.skipped else "failure", message=checks.gist(check)
            )
            outcome.text = _details(check)


def _details(check: CheckResult) -> str:
    return "\n\n".join(filter(None, [checks.title(check), checks.gist(check), checks.traceback(check)]))


def _add_counts(element: ElementTree.Element) -> None:
    for attribute, tag in {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}.items():
        element.set(attribute, str(len(element.findall(f".//{tag}"))))
