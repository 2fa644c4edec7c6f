"""Grades files again whenever they, or the exercise, are saved."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from course_app.batch.files import Graded, read_files
from course_app.batch.grading import grade_file
from course_app.batch.saves import saves
from graders.authoring.exercise import load_exercise
from graders.authoring.modules import PROVIDED
from graders.grader import Grader
from graders.model.errors import AuthorError
from graders.model.verdict import Verdict


def grade_on_save(folder: Path, paths: Sequence[str], *, sandbox: bool) -> Iterator[list[Graded]]:
    """A round of verdicts now, and another after each change, for ever."""
    with Grader(sandbox=sandbox) as grader:
        last_graded = None
        for _ in saves(_folders(folder, paths)):
            files = read_files(paths, folder)
            try:
                exercise = load_exercise(folder)
            except AuthorError as error:
                last_graded = None
                yield [Graded(file, Verdict.not_judged(error.defect)) for file in files]
                continue
            if (files, exercise.version) != last_graded:
                last_graded = (files, exercise.version)
                yield [Graded(file, grade_file(grader, exercise, file)) for file in files]


def _folders(folder: Path, paths: Sequence[str]) -> list[Path]:
    watched = {folder, *(folder / PROVIDED).glob("**/")}
    with suppress(AuthorError):  # The first round reports it.
        watched.update(Path(helper.path).parent for helper in load_exercise(folder).helpers)
    for path in map(Path, paths):
        watched.update(path.glob("**/") if path.is_dir() else [path.resolve().parent])
    return list(filter(Path.is_dir, watched))
