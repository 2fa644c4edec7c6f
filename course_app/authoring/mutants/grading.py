"""Grading the mutants of exercises, to find those that no check catches."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from course_app.authoring.exercise_proof import authors_fault
from course_app.authoring.mutants.making import Mutant, make_mutants
from course_app.batch.grading import usable_cores, with_retries
from course_app.batch.pool import in_pool
from course_app.course.layout import sample_paths
from course_app.course.problems import Problem
from course_app.course.task import read_answer
from graders.authoring.exercise import Exercise
from graders.grader import Grader
from graders.judge.observer import Observer
from graders.model.verdict import Verdict


@dataclass
class MutantReport:
    made: int = 0
    caught: int = 0
    survivors: list[Mutant] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)  # checks that crashed on a mutant


class _Answer(NamedTuple):
    exercise: Exercise
    path: Path
    text: str


class _Caught(Exception):
    pass


class _StopAtFirstFailure(Observer):
    def first_failure(self, so_far: Verdict) -> None:
        raise _Caught


def grade_mutants(
    exercises: Sequence[Exercise], *, sandbox: bool, jobs: int | None, on_progress: Callable[[int, int], None]
) -> MutantReport:
    # The mutants of an answer that already fails would all count as caught.
    answers = list(_right_answers(exercises))
    verdicts = _grade_all(answers, sandbox, jobs)
    passing = [each for each, verdict in zip(answers, verdicts, strict=True) if verdict and verdict.status == "passed"]

    mutants = [(answer.exercise, mutant) for answer in passing for mutant in make_mutants(answer.path, answer.text)]
    verdicts = _grade_all([_Answer(exercise, each.path, each.text) for exercise, each in mutants], sandbox, jobs)
    report = MutantReport(made=len(mutants))
    crashes: dict[tuple[Path, int], Problem] = {}  # one defect of a check may show on many mutants
    for done, ((exercise, mutant), verdict) in enumerate(zip(mutants, verdicts, strict=True), 1):
        if verdict is None:
            report.caught += 1
        elif verdict.status == "passed":
            report.survivors.append(mutant)
        else:
            problem = _crash(exercise, mutant, verdict)
            crashes.setdefault((problem.path, problem.line), problem)
        on_progress(done, len(mutants))
    return replace(report, problems=list(crashes.values()))


def _right_answers(exercises: Sequence[Exercise]) -> Iterator[_Answer]:
    for exercise in exercises:
        for path in [exercise.folder / "solution.py", *sample_paths(exercise.folder, "accepted")]:
            if text := read_answer(path, []):  # the exercise's proof reports a file that cannot be read
                yield _Answer(exercise, path, text)


def _grade_all(answers: list[_Answer], sandbox: bool, jobs: int | None) -> Iterator[Verdict | None]:
    if answers:
        jobs = min(jobs or usable_cores(), len(answers))
        yield from in_pool(_grade, answers, sandbox=sandbox, jobs=jobs, preload=[each.text for each in answers])


def _grade(grader: Grader, answer: _Answer) -> Verdict | None:
    """None if it fails. Code that loops for ever does, on reaching the same limits as a learner's."""
    try:
        verdict = with_retries(lambda: grader.grade(answer.exercise, answer.text, observer=_StopAtFirstFailure()))
    except _Caught:
        return None
    return None if verdict.status == "failed" else verdict


def _crash(exercise: Exercise, mutant: Mutant, verdict: Verdict) -> Problem:
    remedy = "Correct it so that it passes or fails an assertion on any answer, this one included."
    problem = authors_fault(verdict, exercise.checks_path, remedy)
    place = f"{mutant.path.relative_to(exercise.folder).as_posix()}:{mutant.line}"
    return replace(problem, message=f"{problem.message}\nThe answer was {place}, with this change:\n{mutant.diff}")
