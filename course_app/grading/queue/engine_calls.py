"""Turns a job's work into a call to the grading engine."""

from course_app.grading.queue.course_code import CourseCode
from course_app.grading.queue.work import SnippetWork, SubmissionWork, Work
from graders.grader import Grader
from graders.judge.observer import Observer
from graders.model.defects import UnknownExercise
from graders.model.verdict import Verdict


def grade_work(work: Work, course: CourseCode, grader: Grader, observer: Observer) -> tuple[Verdict, str]:
    """The verdict, and the version of the exercise that gave it, if any did."""
    if isinstance(work, SnippetWork):
        scenarios = course.scenarios[work.lesson] if work.scenario else None
        return grader.snippet(work.code, scenarios=scenarios, scenario=work.scenario, observer=observer), ""
    if (exercise := course.exercises.get(work.exercise)) is None:
        return Verdict.not_judged(UnknownExercise(work.exercise)), ""
    if isinstance(work, SubmissionWork):
        return grader.grade(exercise, work.code, observer=observer), exercise.version
    return grader.trial(exercise, work.code, check=work.check, faults=work.faults, observer=observer), exercise.version
