"""How a grade is computed. Every page, file and message shows what `compute_grade` returned.

It reads no database and no clock, so the order in which things happened to arrive cannot matter.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from course_app.classes.grades.models import Override
from course_app.classes.grades.standing import Standing
from course_app.classes.models import Assignment
from course_app.classes.terms import Terms
from course_app.grading.models import JUDGED
from graders.model.source import Language


class Result(NamedTuple):
    """A submission, or how far a student had come with a lesson's quick checks when they solved one."""

    at: datetime
    status: str  # one of the values of a submission's status
    score: float  # from 0 to 1
    submission_id: int | None = None
    is_free: bool = False  # It once ended in an error, so it uses no attempt, even if it has been graded since.
    language: Language = "python"


class Mark(NamedTuple):
    """One exercise, or one lesson's quick checks, in a grade."""

    id: str
    is_lesson: bool
    possible: float
    earned: float  # after any penalty, and before any override
    best: Result | None
    share: float  # what the best result is worth before any penalty, from 0 to 1
    days_late: int
    penalty: float  # percent
    passed_at: datetime | None
    attempts: int
    not_counted: int  # submissions outside the window, past the limit, or in another language
    override: Override | None

    @property
    def points(self) -> float:
        return self.override.points if self.override else self.earned


@dataclass(slots=True)
class Grade(Standing):
    """A standing, and how it came about."""

    marks: list[Mark]
    override: Override | None  # of the whole assignment

    def mark_for(self, exercise: str) -> Mark:
        return next(mark for mark in self.marks if mark.id == exercise and not mark.is_lesson)


def compute_grade(
    assignment: Assignment,
    terms: Terms,
    submissions: Mapping[str, Iterable[Result]],
    solved: Mapping[tuple[str, str], datetime],
    overrides: Mapping[str | None, Override],
) -> Grade:
    """`submissions` and `overrides` go by exercise. `solved` has the time of each lesson's and quick check's answer."""
    marks = []
    for exercise in assignment.exercises:
        counted, attempts, not_counted = count_submissions(assignment, terms, submissions.get(exercise, ()))
        earnings = _earnings(assignment, terms, assignment.points_for(exercise), counted)
        marks.append(Mark(exercise, False, *earnings, attempts, not_counted, overrides.get(exercise)))
    for lesson in assignment.graded_lessons:
        # A quick check is solved only once, so an answer from before the opening counts too.
        times = sorted(solved[lesson.lesson, quiz] for quiz in lesson.quizzes if (lesson.lesson, quiz) in solved)
        steps = [
            Result(at, "passed" if number == len(lesson.quizzes) else "failed", number / len(lesson.quizzes))
            for number, at in enumerate(times, 1)
            if not terms.has_closed(at)
        ]
        marks.append(Mark(lesson.lesson, True, *_earnings(assignment, terms, lesson.points, steps), 0, 0, None))
    lateness = [terms.is_late(mark.passed_at) for mark in marks if mark.passed_at]
    override = overrides.get(None)
    points = override.points if override else to_hundredths(sum(mark.points for mark in marks))
    return Grade(assignment, terms, points, lateness.count(False), lateness.count(True), marks, override)


def count_submissions(
    assignment: Assignment, terms: Terms, submissions: Iterable[Result]
) -> tuple[list[Result], int, int]:
    """Those that count, oldest first; how many attempts they have used; and how many others there are."""
    counted, attempts, others = [], 0, 0
    for result in sorted(submissions, key=lambda each: each.submission_id or 0):
        is_in_window = terms.has_opened(result.at) and not terms.has_closed(result.at)
        if is_in_window and attempts != terms.attempts and assignment.language in (None, result.language):
            counted.append(result)
            attempts += result.status != "error" and not result.is_free
        else:
            others += 1
    return counted, attempts, others


def to_hundredths(points: float) -> float:
    """Halves go up, as they do on paper. The small addition covers a half that binary fractions leave just short."""
    return int(points * 100 + 0.5 + 1e-6) / 100


def _earnings(
    assignment: Assignment, terms: Terms, possible: float, results: Sequence[Result]
) -> tuple[float, float, Result | None, float, int, float, datetime | None]:
    """The fields of a `Mark` from `possible` to `passed_at`. Of results that earn the same, the highest score wins."""
    best, best_rank, reasons, passed_at = None, (-1.0, False, 0.0), (0.0, 0, 0.0), None
    for result in results:
        if result.status not in JUDGED:
            continue
        has_passed = result.status == "passed"
        share = 1.0 if has_passed else 0.0 if assignment.is_all_or_nothing else result.score
        days = terms.days_late(result.at)
        penalty = min(100.0, assignment.late_penalty * (days if assignment.is_penalty_daily else min(days, 1)))
        rank = to_hundredths(possible * share * (100 - penalty) / 100), has_passed, result.score
        if rank > best_rank:
            best, best_rank, reasons = result, rank, (share, days, penalty)
        if has_passed:
            passed_at = min(passed_at or result.at, result.at)
    return possible, max(best_rank[0], 0.0), best, *reasons, passed_at
