"""Where students stand. It takes a fixed number of queries for a page or a whole class, and reads no submission."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, Literal, NamedTuple

from sqlalchemy import Select, func, select, tuple_

from course_app.classes.assignments import assignments_of
from course_app.classes.classroom_models import Classroom, Student
from course_app.classes.deadlines import late_from
from course_app.classes.grades.models import KeptPass
from course_app.classes.grades.standing import Standing
from course_app.classes.grades.updates import NOTHING_EARNED, stored_grades
from course_app.classes.models import Assignment
from course_app.classes.roster import accounts_in
from course_app.classes.schedule import MAX_NAMED_STUDENTS, Schedule
from course_app.course.current import current_course, is_hidden
from course_app.grading.models import Progress, Submission
from course_app.grading.progress import best_results
from course_app.platform.storage.database import db

NEVER = datetime.max.replace(tzinfo=UTC)

State = Literal["passed", "late", "attempted", "untried"]
# The last three fields of `Work`, by account and exercise.
ProgressByAccount = dict[int | None, dict[str, tuple[int, float, datetime | None]]]


class Work(NamedTuple):
    """One student on one exercise, whether or not that work counts towards a grade."""

    state: State = "untried"
    attempts: int = 0
    best_score: float = 0.0
    passed_at: datetime | None = None  # when the first passing code was submitted, however late it was graded


class Gradebook:
    """Of all the class's assignments, or only of some."""

    def __init__(
        self, classroom: Classroom, students: Sequence[Student], assignments: Sequence[Assignment] | None = None
    ) -> None:
        self._classroom, self.students, every = classroom, students, assignments_of(classroom)
        self.assignments = every if assignments is None else assignments
        self.assignment_with = {exercise: each for each in every for exercise in each.exercises}
        self.exercises = list(dict.fromkeys([*current_course().exercises, *self.assignment_with]))
        self._schedule = Schedule(db, classroom.time_zone, students, every)
        self._assignment_ids, self._known = [each.id for each in self.assignments], frozenset(self.exercises)
        self._late_times_by: dict[int | str, dict[str, datetime]] = {}

    def totals(self, student: Student) -> list[tuple[float, int, int]]:
        """For each assignment: the points, and how much was finished on time and late."""
        student_id, grades = student.id, self._grades
        return [grades.get((student_id, each), NOTHING_EARNED) for each in self._assignment_ids]

    def standing(self, student: Student, assignment: Assignment) -> Standing:
        totals = self._grades.get((student.id, assignment.id), NOTHING_EARNED)
        return Standing(assignment, self._schedule.terms(student, assignment), *totals)

    def turnout(self, assignment: Assignment) -> tuple[int, int, list[tuple[Student, datetime]]]:
        """How many have finished, how many of those were late, and who has until when by extension."""
        size, key = assignment.size, assignment.id
        totals = (self._grades.get((student.id, key), NOTHING_EARNED) for student in self.students)
        lateness = [late > 0 for _, on_time, late in totals if on_time + late == size]
        extended = [(s, terms.due) for s, terms in self._schedule.own_terms(assignment) if terms.is_extended]
        return len(lateness), sum(lateness), extended

    def work(self, student: Student, exercise: str) -> Work:
        return self.tried(student).get(exercise, Work())

    def tried(self, student: Student) -> dict[str, Work]:
        """In course order, then any exercises that have left the course."""
        rows, states = self._progress[student.user_id], self.states(student)
        return {
            key: Work(states[key], *rows[key]) for key in (*self.exercises, *rows) if key in rows and not is_hidden(key)
        }

    def states(self, student: Student) -> dict[str, State]:
        late_times = self._late_times(student)
        return {
            exercise: "attempted" if not at else "late" if at >= late_times.get(exercise, NEVER) else "passed"
            for exercise, (_, _, at) in self._progress[student.user_id].items()
        }

    def passed(self, student: Student) -> int:
        return sum(1 for key, (_, _, at) in self._progress[student.user_id].items() if at and key in self._known)

    def is_late(self, student: Student, exercise: str, submitted_at: datetime) -> bool:
        assignment = self.assignment_with.get(exercise)
        return assignment is not None and self._schedule.terms(student, assignment).is_late(submitted_at)

    def state_of_pass(self, student: Student, exercise: str, passed_at: datetime | None) -> State:
        if passed_at is None:
            return "attempted"
        return "late" if self.is_late(student, exercise, passed_at) else "passed"

    def _late_times(self, student: Student) -> dict[str, datetime]:
        """By exercise. Most students share their section's, which a whole class's table cannot afford to repeat."""
        key = student.id if self._schedule.has_own_terms(student) else student.section
        if key not in self._late_times_by:
            dates = {
                exercise: self._schedule.terms(student, each).due for exercise, each in self.assignment_with.items()
            }
            self._late_times_by[key] = {each: late_from(due, self._classroom.time_zone) for each, due in dates.items()}
        return self._late_times_by[key]

    @cached_property
    def _grades(self) -> dict[tuple[int, int], tuple[float, int, int]]:
        return stored_grades(db, self.students, self.assignments)

    @cached_property
    def _progress(self) -> ProgressByAccount:
        ids = [student.user_id for student in self.students]
        accounts = ids if len(ids) <= MAX_NAMED_STUDENTS else accounts_in(self._classroom)
        columns = Progress.user_id, Progress.exercise, Progress.attempts, Progress.best_score, Progress.passed_at
        rows = db.connection().execute(select(*columns).where(Progress.user_id.in_(accounts))).all()
        progress: ProgressByAccount = defaultdict(dict)
        for user_id, exercise, attempts, best_score, passed_at in rows:
            progress[user_id][exercise] = attempts, best_score, passed_at
        self._drop_other_languages(progress, accounts)
        for kept in db.scalars(select(KeptPass).filter_by(class_id=self._classroom.id)):
            if row := progress[kept.user_id].get(kept.exercise):
                progress[kept.user_id][kept.exercise] = row[0], row[1], min(kept.passed_at, row[2] or kept.passed_at)
        return progress

    def _drop_other_languages(self, progress: ProgressByAccount, accounts: Sequence[int | None] | Select[Any]) -> None:
        """Where an assignment names a language, work in another is only an attempt."""
        named = {exercise: each.language for exercise, each in self.assignment_with.items() if each.language}
        if not named:
            return
        counted = best_results().where(
            Submission.user_id.in_(accounts), tuple_(Submission.exercise, Submission.language).in_(named.items())
        )
        results: dict[tuple[int | None, str], tuple[float, datetime | None]] = {
            (user_id, exercise): (score, at) for user_id, exercise, score, at in db.execute(counted)
        }
        for user_id, rows in progress.items():
            for exercise in named.keys() & rows.keys():
                best_score, passed_at = results.get((user_id, exercise), (0.0, None))
                rows[exercise] = rows[exercise][0], best_score, passed_at


def ungraded(classroom: Classroom) -> tuple[int, int]:
    """How many submissions the gradebook leaves out: those that wait, and those that ended in an error."""
    # On the bare column, SQLite would read every submission of every student, and not use the index of statuses.
    is_ours = (Submission.user_id + 0).in_(accounts_in(classroom))
    counts = select(Submission.status, Submission.exercise, func.count()).group_by(
        Submission.status, Submission.exercise
    )
    rows = db.execute(counts.where(Submission.status.in_(["queued", "error"]), is_ours))
    totals = {"queued": 0, "error": 0}
    for status, exercise, number in rows:
        totals[status] += number if exercise in current_course().exercises else 0
    return totals["queued"], totals["error"]
