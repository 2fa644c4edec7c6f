"""Grades files one after another, in this process."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from course_app.batch.files import File, Graded
from graders.authoring.exercise import Exercise, load_exercise
from graders.grader import Grader
from graders.model.defects import GaveUp
from graders.model.errors import PlatformError
from graders.model.verdict import Verdict

_ATTEMPTS = 3


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def grade_in_turn(folder: Path, files: Sequence[File], *, sandbox: bool) -> Iterator[Graded]:
    with Grader(sandbox=sandbox, preload=[file.source for file in files]) as grader:
        exercise = load_exercise(folder)
        for file in files:
            yield Graded(file, grade_file(grader, exercise, file))


def grade_file(grader: Grader, exercise: Exercise, file: File) -> Verdict:
    return file.refusal or with_retries(lambda: grader.grade(exercise, file.source, language=file.language))


def with_retries(attempt: Callable[[], Verdict]) -> Verdict:
    """Returns an error verdict if the grader keeps failing, so that the rest of the batch is still graded."""
    for _ in range(_ATTEMPTS):
        try:
            return attempt()
        except PlatformError as error:
            cause = str(error)
    return Verdict.not_judged(GaveUp(_ATTEMPTS, cause))
