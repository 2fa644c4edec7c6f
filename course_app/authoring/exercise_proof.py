"""The proof of an exercise: its starter fails, its right answers pass, and each mistake gets its own message."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from course_app.authoring.lint import lint_checks
from course_app.authoring.suite_lint import lint_suite
from course_app.batch.grading import with_retries
from course_app.course.layout import sample_paths
from course_app.course.model import CourseExercise
from course_app.course.problems import Problem
from course_app.course.references import suggestion
from course_app.course.task import read_answer
from graders.authoring.exercise import Exercise
from graders.grader import Grader
from graders.model.defects import GaveUp, GoMissing, Hung
from graders.model.source import SUFFIXES, Language
from graders.model.verdict import SOURCE_CHECK, CheckResult, Verdict
from graders.report import checks, defects
from graders.toolchain import runnable_languages

_CANNOT_WORK, _REWRITE = "The test {} cannot work here: {}", "Rewrite it, or mark it with `@pytest.mark.skip`."
_EXPECTATION = re.compile(r"^(?:#|//) *check: *(\S+) *\n(?:#|//) *message: *(\S.*)$", re.MULTILINE | re.IGNORECASE)


def prove_exercise(grader: Grader, exercise: CourseExercise) -> list[Problem]:
    spec, folder = exercise.spec, exercise.spec.folder
    unworkable = list(lint_suite(folder, spec.suite)) if spec.suite else []
    problems = [problem for _, problem in unworkable] if spec.suite else list(lint_checks(spec))
    explained = {(spec.path_of(test), test.line) for test, _ in unworkable}  # No change to the solution would help.
    for language in spec.languages:
        if language in runnable_languages():
            problems += [
                each for each in _prove_samples(grader, spec, language) if (each.path, each.line) not in explained
            ]
    return problems


def _prove_samples(grader: Grader, spec: Exercise, language: Language) -> list[Problem]:
    folder, problems = spec.folder, list[Problem]()
    starter, solution = folder / f"starter{SUFFIXES[language]}", spec.solution_path(language)
    samples = [path for kind in ("accepted", "mistakes") for path in sample_paths(folder, kind, language)]
    broken: dict[object, Problem] = {}  # one defect of a check may show on every sample
    for path in [solution, starter, *samples]:
        if (source := read_answer(path, problems)) is None:
            continue
        verdict = _grade(grader, spec, source, language)
        if verdict.status == "error":
            remedy = f"Correct it so that it passes or fails an assertion on any answer, {path.name} included."
            broken.setdefault(
                verdict.defect, _broken_test(spec, verdict) or authors_fault(verdict, spec.checks_path, remedy)
            )
            if path == solution and spec.suite:
                problems += _prove_tests(spec, verdict)  # those before the broken one
            if isinstance(verdict.defect, Hung | GoMissing):
                break  # every further sample would take as long, and say the same
        elif path == starter:
            problems += _prove_starter(path, verdict)
        elif path.parent == folder / "mistakes":
            problems += _prove_mistake(path, source, verdict)
        elif path == solution and spec.suite and (failed := list(_prove_tests(spec, verdict))):
            problems += failed
        elif path.name == "solution.py" and verdict.status == "failed" and not spec.suite and spec.entry not in source:
            message = f"The solution has no `{spec.entry}`. Checks call the starter's last public function or class."
            remedy = "Use one name in both files. In the starter, put helpers first or begin their names with `_`."
            problems.append(Problem(path, 1, message, remedy))
        else:
            problems += _prove_right(path, verdict)
        if path in (solution, starter) and verdict.status != "error":
            problems += _prove_repeatable(spec, verdict, _grade(grader, spec, source, language))
    return [*problems, *broken.values()]


def authors_fault(verdict: Verdict, path: Path, remedy: str) -> Problem:
    """Of a verdict with the status "error". `path` stands in where the platform failed, and no file is at fault."""
    if verdict.defect and not isinstance(verdict.defect, GaveUp | GoMissing):
        return Problem.from_defect(verdict.defect, remedy)
    return Problem(path, 1, defects.explain_with_place(verdict.defect), "Run `retrylab doctor`, and check again.")


def _grade(grader: Grader, spec: Exercise, source: str, language: Language) -> Verdict:
    return with_retries(lambda: grader.grade(spec, source, language=language))


def _failures(verdict: Verdict) -> list[CheckResult]:
    return [check for check in verdict.checks if check.has_failed]


def _message(verdict: Verdict, check: CheckResult) -> str:
    return checks.message(check, verdict.timeline_of(check))


def _prove_starter(path: Path, verdict: Verdict) -> Iterator[Problem]:
    if verdict.status == "passed":
        remedy = "Take the answer out of it, or add a check that it fails."
        yield Problem(path, 1, "The starter passes every check.", remedy)
    elif verdict.language == "go" and (first := verdict.checks[0]).name == SOURCE_CHECK:
        yield Problem(path, first.line or 1, checks.gist(first), "Correct it, so that a learner can run it at once.")


def _broken_test(spec: Exercise, verdict: Verdict) -> Problem | None:
    broken = next((check for check in _failures(verdict) if check.failure is None and check.name != SOURCE_CHECK), None)
    if not (spec.suite and broken and verdict.defect):
        return None
    problem = Problem.from_defect(verdict.defect, _REWRITE)
    return replace(problem, message=_CANNOT_WORK.format(broken.name, problem.message))


def _prove_tests(spec: Exercise, verdict: Verdict) -> Iterator[Problem]:
    """Names each test that the solution fails. If it would pass in one process, its message says why not here."""
    places = {test.name: (spec.path_of(test), test.line) for test in spec.checks}
    failed = {
        places[result.name]: result
        for result in reversed(_failures(verdict))
        if result.failure and result.name in places
    }
    for (path, line), result in failed.items():  # Of a test with parameters, only the first case that fails.
        if getattr(result.failure, "obstacle", None):
            message, remedy = _CANNOT_WORK, _REWRITE
        else:
            message, remedy = "The solution fails {}: {}", "Correct the solution or the test."
        yield Problem(path, line, message.format(result.name, _message(verdict, result)), remedy)


def _prove_right(path: Path, verdict: Verdict) -> Iterator[Problem]:
    if failures := _failures(verdict):
        first, *others = failures
        what = "The solution" if path.stem == "solution" else "This accepted answer"
        also = f"\nIt also fails {', '.join(check.name for check in others)}." if others else ""
        remedy = "Correct it or the check. `retrylab grade` with `--show-hidden` shows each run."
        yield Problem(path, first.line or 1, f"{what} fails {first.name}: {_message(verdict, first)}{also}", remedy)


def _prove_mistake(path: Path, source: str, verdict: Verdict) -> Iterator[Problem]:
    results = {check.name: check for check in verdict.checks}
    failures = "".join(f"\n{check.name}: {_message(verdict, check)}" for check in _failures(verdict))
    instead = f" It fails:{failures}" if failures else " It passes every check."
    expectations = list(_EXPECTATION.finditer(source))
    if not expectations:
        mark = "//" if verdict.language == "go" else "#"
        remedy = (
            f"Begin it with the lines `{mark} check: NAME` and `{mark} message: a fragment of that check's message`."
        )
        yield Problem(path, 1, f"This mistake does not say what must catch it.{instead}", remedy)
    for expectation in expectations:
        name, fragment = expectation[1], " ".join(expectation[2].split())
        line = source.count("\n", 0, expectation.start()) + 1
        if SOURCE_CHECK in results and name in results:
            name = SOURCE_CHECK  # no check runs on a file that does not load, so any of them may be named
        if name not in results:
            remedy = suggestion(name, results, f"Add it, or delete this file. The checks are: {', '.join(results)}.")
            yield Problem(path, line, f"There is no check {name}.", remedy)
        elif results[name].passed or results[name].skipped:
            remedy = "Make that check catch it, or name the check that does."
            yield Problem(path, line, f"This mistake is not caught by {name}.{instead}", remedy)
        elif fragment not in " ".join(_message(verdict, results[name]).split()):
            message = f"The message of {name} lacks “{fragment}”. It is: {_message(verdict, results[name])}"
            yield Problem(path, line + 1, message, "Quote a fragment of that message, or correct the check.")


def _prove_repeatable(spec: Exercise, first: Verdict, second: Verdict) -> Iterator[Problem]:
    def record(verdict: Verdict, name: str) -> object:
        return [c for c in verdict.checks if c.name == name], [t for t in verdict.history if t.check == name]

    for check in spec.checks_in(first.language):
        if record(first, check.name) != record(second, check.name):
            message = f"The check {check.name} is not deterministic: two runs of the same code differ."
            remedy = "Take random values from `chance()`, and keep no state in files or imported modules."
            yield Problem(spec.path_of(check), check.line, message, remedy)
