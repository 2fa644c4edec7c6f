"""What a class finds hard, and who needs help. Each function takes a fixed number of queries."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import InstrumentedAttribute

from course_app.classes.classroom_models import Classroom, Student
from course_app.classes.roster import accounts_in
from course_app.course.current import current_course
from course_app.grading.models import FailedCheck, Progress, StoredVerdict, Submission
from course_app.grading.progress import latest_failures
from course_app.platform.storage.database import db, utc_now
from graders.model.verdict import SOURCE_CHECK
from graders.report.checks import source_title


@dataclass(frozen=True)
class ExerciseSummary:
    exercise: str
    tried: int
    passed: int
    submissions: int


@dataclass(frozen=True)
class HardCheck:
    exercise: str
    title: str
    students: int  # who ever failed it
    submissions: int
    still_failing: int


@dataclass(frozen=True)
class Stuck:
    student: Student
    exercise: str
    attempts: int
    last_submitted_at: datetime
    failing: list[str]  # titles, in the exercise's order


class Insights:
    """Of the whole course, or of one exercise; for the whole class, or for one section."""

    STUCK_AFTER_ATTEMPTS = 5
    STUCK_AFTER_SILENCE = timedelta(days=3)

    def __init__(self, classroom: Classroom, exercise: str | None = None, section: str | None = None) -> None:
        self._is_chosen = [Student.class_id == classroom.id, *([Student.section == section] if section else [])]
        self._accounts = accounts_in(classroom).where(*self._is_chosen)
        self._exercises = [exercise] if exercise else list(current_course().exercises)
        self._ours = Progress.user_id.in_(self._accounts) & self._is_shown(Progress.exercise)
        self._failing: dict[tuple[int, str], set[str]] = defaultdict(set)
        for user_id, failed, name in db.execute(latest_failures().where(self._ours, Progress.passed_at.is_(None))):
            self._failing[user_id, failed].add(name)
        self._titles = {
            each: {SOURCE_CHECK: source_title()}
            | {
                check.name: current_course().exercises[each].spec.title_of(check)
                for language in reversed(current_course().exercises[each].tasks)
                for check in current_course().exercises[each].spec.checks_in(language)
            }
            for each in self._exercises
        }

    def exercises(self) -> list[ExerciseSummary]:
        """Those that anyone has tried, in course order."""
        counts = select(Progress.exercise, func.count(), func.count(Progress.passed_at), func.sum(Progress.attempts))
        rows = {row[0]: row for row in db.execute(counts.where(self._ours).group_by(Progress.exercise))}
        return [ExerciseSummary(*rows[exercise]) for exercise in self._exercises if exercise in rows]

    def hard_checks(self) -> list[HardCheck]:
        """The checks that the most students have failed come first."""
        # Grouped as the index is ordered. Grouping by check would have the database sort every failure.
        failures = (
            select(Submission.exercise, func.aggregate_strings(FailedCheck.name, "\n"))
            .join(StoredVerdict, (StoredVerdict.submission_id == Submission.id) & StoredVerdict.is_current)
            .join(FailedCheck)
            .where(Submission.user_id.in_(self._accounts), self._is_shown(Submission.exercise))
            .where(StoredVerdict.status == "failed")
            .group_by(Submission.user_id, Submission.exercise)
        )
        by_student: dict[str, list[str]] = defaultdict(list)
        for exercise, lines in db.connection().execute(failures):
            by_student[exercise].append(lines)
        still = Counter((exercise, name) for (_, exercise), names in self._failing.items() for name in names)
        checks = []
        for exercise, titles in self._titles.items():
            students = Counter(name for lines in by_student[exercise] for name in set(lines.split()))
            submissions = Counter("\n".join(by_student[exercise]).split())
            checks += [
                HardCheck(exercise, titles.get(name, name), number, submissions[name], still[exercise, name])
                for name, number in students.items()
            ]
        return sorted(checks, key=lambda check: (-check.students, -check.submissions, check.title))

    def stuck(self, limit: int) -> tuple[list[Stuck], int]:
        """Students with no pass who keep trying or have gone quiet, most attempts first; and how many there are."""
        gone_quiet = Progress.last_submitted_at < utc_now() - self.STUCK_AFTER_SILENCE
        rows = db.execute(
            select(Student, Progress, func.count().over())
            .join(Progress, Progress.user_id == Student.user_id)
            .where(*self._is_chosen, self._is_shown(Progress.exercise))
            .where(Progress.passed_at.is_(None), (Progress.attempts >= self.STUCK_AFTER_ATTEMPTS) | gone_quiet)
            .order_by(Progress.attempts.desc(), Progress.last_submitted_at.desc())
            .limit(limit)
        ).all()
        return [self._stuck(student, progress) for student, progress, _ in rows], rows[0][2] if rows else 0

    def _is_shown(self, exercise: InstrumentedAttribute[str]) -> ColumnElement[bool]:
        if len(self._exercises) == 1:
            return exercise == self._exercises[0]
        # On the bare column, SQLite would search its index for every pair of a student and an exercise.
        return exercise.concat("").in_(self._exercises)

    def _stuck(self, student: Student, work: Progress) -> Stuck:
        names = self._failing.get((work.user_id, work.exercise), set())
        failing = [title for name, title in self._titles[work.exercise].items() if name in names]
        return Stuck(student, work.exercise, work.attempts, work.last_submitted_at, failing)
