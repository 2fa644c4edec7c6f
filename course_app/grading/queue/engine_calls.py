"""Turns a job's work into a call to the grading engine."""

from course_app.grading.queue.course_code import CourseCode
from course_app.grading.queue.work import SnippetWork, SubmissionWork, Work
from graders.grader import Grader
from graders.judge.observer import Observer
from graders.model.defects import UnknownExercise
from graders.model.verdict import Verdict


def grade_work(work: Work, course: CourseCode, grader: Grader, observer: Observer) -> tuple[Verdict, str]:
    """The verdict, and the version of the exercise that gave it, if any did."""
    code, language = work.code, work.language
    if isinstance(work, SnippetWork):
        scenarios = course.scenarios[work.lesson] if work.scenario else None
        verdict = grader.snippet(
            code, scenarios=scenarios, scenario=work.scenario, language=language, observer=observer
        )
        return verdict, ""
    if (exercise := course.exercises.get(work.exercise)) is None:
        return Verdict.not_judged(UnknownExercise(work.exercise)), ""
    if isinstance(work, SubmissionWork):
        return grader.grade(exercise, code, language=language, observer=observer), exercise.version
    verdict = grader.trial(exercise, code, check=work.check, faults=work.faults, language=language, observer=observer)
    return verdict, exercise.version
