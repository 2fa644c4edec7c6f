"""Finding every problem of a course: those that loading met, and those that only running its code can show."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from course_app.authoring.exercise_proof import prove_exercise
from course_app.authoring.image_proof import image_problems
from course_app.authoring.lesson_proof import prove_lesson
from course_app.authoring.mutants.grading import MutantReport, grade_mutants
from course_app.authoring.selection import select
from course_app.authoring.translation_proof import translation_problems
from course_app.batch.grading import usable_cores
from course_app.batch.pool import in_pool
from course_app.course.layout import sample_paths
from course_app.course.loading import load_course
from course_app.course.model import CourseExercise, Lesson
from course_app.course.problems import Problem
from graders.grader import Grader
from graders.toolchain import runnable_languages

Content = Lesson | CourseExercise

_PROOFS_WORTH_A_PROCESS = 3


@dataclass(frozen=True)
class Report:
    folder: Path
    lessons: int
    exercises: int
    mistakes: int
    problems: list[Problem]
    mutants: MutantReport | None = None
    skipped_go: bool = False  # This machine cannot run the course's Go code.


def check_course(
    folder: Path,
    names: Sequence[str] = (),
    *,
    sandbox: bool = True,
    jobs: int | None = None,
    with_mutants: bool = False,
    on_progress: Callable[[int, int], None],
) -> Report:
    """Of the whole course, or only of the lessons and exercises named."""
    course = load_course(folder)
    selection = select(course, names)
    lessons = [lesson for lesson in course.lessons.values() if selection.holds(lesson.path)]
    exercises = [each for each in course.exercises.values() if selection.holds(course.exercise_folders[each.id])]
    # The last exercises tend to be the slowest, and starting with them lets the processes finish together.
    contents: list[Content] = [*reversed(exercises), *lessons]
    problems = {*selection.own(course.problems), *image_problems(course, selection)}
    problems.update(translation_problems(course, selection))
    for done, found in enumerate(_prove_all(contents, sandbox, jobs), 1):
        problems.update(found)
        on_progress(done, len(contents))
    mutants = None
    if with_mutants:
        mutants = grade_mutants([each.spec for each in exercises], sandbox=sandbox, jobs=jobs, on_progress=on_progress)
        problems.update(mutants.problems)
    languages = runnable_languages()
    mistakes = sum(len(sample_paths(one.spec.folder, "mistakes", each)) for one in exercises for each in languages)
    has_go = any("go" in each.spec.languages for each in exercises) or any(
        snippet.language == "go" for lesson in lessons for snippet in lesson.snippets.values()
    )
    skipped_go = has_go and "go" not in languages
    return Report(course.folder, len(lessons), len(exercises), mistakes, sorted(problems), mutants, skipped_go)


def prove(grader: Grader, content: Content) -> list[Problem]:
    return prove_lesson(grader, content) if isinstance(content, Lesson) else prove_exercise(grader, content)


def _prove_all(contents: list[Content], sandbox: bool, jobs: int | None) -> Iterator[list[Problem]]:
    jobs = min(jobs, len(contents)) if jobs else min(usable_cores(), len(contents) // _PROOFS_WORTH_A_PROCESS)
    if jobs > 1:
        yield from in_pool(prove, contents, sandbox=sandbox, jobs=jobs)
    elif contents:
        with Grader(sandbox=sandbox) as grader:
            yield from (prove(grader, content) for content in contents)
