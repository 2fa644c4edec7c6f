"""Where students stand. It takes three queries for one student or a whole class, and none reads a submission."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Literal, NamedTuple

from sqlalchemy import select

from course_app.classes.assignments import assignments_of
from course_app.classes.deadlines import late_from
from course_app.classes.models import Assignment, Classroom, Extension, KeptPass, Student
from course_app.classes.roster import accounts_in, unconfirmed
from course_app.course.current import current_course
from course_app.grading.models import Progress, Submission
from course_app.platform.spreadsheet import Cell
from course_app.platform.storage.database import db, utc_now

MAX_NAMED_STUDENTS = 500  # A query for more reads the whole class, since statements take only so many values.

State = Literal["passed", "late", "attempted", "untried"]

_PROGRESS = (
    select(
        Student.id, Progress.exercise, Progress.attempts, Progress.best_score, Progress.passed_at, KeptPass.passed_at
    )
    .join(Progress, Progress.user_id == Student.user_id)
    .outerjoin(
        KeptPass,
        (KeptPass.class_id == Student.class_id)
        & (KeptPass.user_id == Progress.user_id)
        & (KeptPass.exercise == Progress.exercise),
    )
)


class Work(NamedTuple):
    """One student on one exercise."""

    state: State = "untried"
    attempts: int = 0
    best_score: float = 0.0
    passed_at: datetime | None = None  # when the first passing code was submitted, however late it was graded


UNTRIED = Work()


class Standing(NamedTuple):
    """One student on one assignment."""

    assignment: Assignment
    due: datetime  # with any extension
    on_time: int
    late: int
    is_past_due: bool

    @property
    def is_extended(self) -> bool:
        return self.due != self.assignment.due

    @property
    def passed(self) -> int:
        return self.on_time + self.late

    @property
    def remaining(self) -> int:
        return len(self.assignment.exercises) - self.passed


class Gradebook:
    def __init__(self, classroom: Classroom, students: Sequence[Student]) -> None:
        self.students, self.assignments = students, assignments_of(classroom)
        self.assignment_with = {exercise: each for each in self.assignments for exercise in each.exercises}
        self.exercises = list(dict.fromkeys([*current_course().exercises, *self.assignment_with]))
        self._zone, self._now = classroom.time_zone, utc_now()

        wanted = [Student.class_id == classroom.id]
        if len(students) <= MAX_NAMED_STUDENTS:
            wanted.append(Student.id.in_([student.id for student in students]))
        extensions = db.scalars(select(Extension).join(Student).where(*wanted))
        self._extensions = {(each.student_id, each.assignment_id): each.due for each in extensions}

        self._work: dict[int, dict[str, Work]] = defaultdict(dict)
        rows = db.connection().execute(_PROGRESS.where(*wanted))
        for student_id, exercise, attempts, best_score, earned_at, kept_at in rows:
            passed_at = min(kept_at, earned_at or kept_at) if kept_at else earned_at
            state = self.state_of_pass(student_id, exercise, passed_at)
            self._work[student_id][exercise] = Work(state, attempts, best_score, passed_at)

    def work(self, student: Student, exercise: str) -> Work:
        return self._work[student.id].get(exercise, UNTRIED)

    def tried(self, student: Student) -> dict[str, Work]:
        """In course order, then any exercises that have left the course."""
        work = self._work[student.id]
        return {exercise: work[exercise] for exercise in (*self.exercises, *work) if exercise in work}

    def passed(self, student: Student) -> int:
        work = self._work[student.id]
        return sum(1 for exercise in work.keys() & self.exercises if work[exercise].passed_at)

    def is_late(self, student_id: int, exercise: str, submitted_at: datetime) -> bool:
        assignment = self.assignment_with.get(exercise)
        return assignment is not None and submitted_at >= late_from(self._due(student_id, assignment), self._zone)

    def state_of_pass(self, student_id: int, exercise: str, passed_at: datetime | None) -> State:
        if passed_at is None:
            return "attempted"
        return "late" if self.is_late(student_id, exercise, passed_at) else "passed"

    def standing(self, student: Student, assignment: Assignment) -> Standing:
        work, due = self._work[student.id], self._due(student.id, assignment)
        states = [work.get(exercise, UNTRIED).state for exercise in assignment.exercises]
        is_past_due = self._now >= late_from(due, self._zone)
        return Standing(assignment, due, states.count("passed"), states.count("late"), is_past_due)

    def standings(self, student: Student) -> list[Standing]:
        return [self.standing(student, assignment) for assignment in self.assignments]

    def turnout(self, assignment: Assignment) -> tuple[int, int, list[tuple[Student, datetime]]]:
        """How many have finished, how many of those were late, and who has until when by extension."""
        standings = [(student, self.standing(student, assignment)) for student in self.students]
        finished = [standing for _, standing in standings if not standing.remaining]
        extended = [(student, standing.due) for student, standing in standings if standing.is_extended]
        return len(finished), sum(1 for standing in finished if standing.late), extended

    def table(self) -> list[list[Cell]]:
        """For CSV. An address that may be borrowed is left out, or an LMS would give its owner the wrong grade."""
        headings: list[Cell] = ["email", "name", "status", "passed"]
        headings += [f"{each.title} ({kind})" for each in self.assignments for kind in ("on time", "late")]
        headings += [f"{each} (exercise)" if each in headings else each for each in self.exercises]
        borrowed = unconfirmed(self.students)
        return [headings, *(self._row(student, is_borrowed=student.id in borrowed) for student in self.students)]

    def _row(self, student: Student, *, is_borrowed: bool) -> list[Cell]:
        email, status = ("", f"unconfirmed: {student.email}") if is_borrowed else (student.email, student.status)
        counts = [count for standing in self.standings(student) for count in (standing.on_time, standing.late)]
        work = self._work[student.id]
        states = [work[exercise].state if exercise in work else None for exercise in self.exercises]
        return [email, student.name, status, self.passed(student), *counts, *states]

    def _due(self, student_id: int, assignment: Assignment) -> datetime:
        """If the class's date has moved past an extension, the class's date stands."""
        extended = self._extensions.get((student_id, assignment.id))
        return max(assignment.due, extended) if extended else assignment.due


def ungraded(classroom: Classroom) -> tuple[int, int]:
    """How many submissions the gradebook leaves out: those that wait, and those that ended in an error."""
    left_out = select(Submission.status, Submission.exercise).where(Submission.status.in_(["queued", "error"]))
    rows = db.execute(left_out.where(Submission.user_id.in_(accounts_in(classroom))))
    statuses = [status for status, exercise in rows if exercise in current_course().exercises]
    return statuses.count("queued"), statuses.count("error")
