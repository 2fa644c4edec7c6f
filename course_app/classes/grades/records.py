"""Reading all that some students' grades depend on, in a fixed number of queries. Workers use it too."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime

from sqlalchemy import Integer, String, bindparam, select
from sqlalchemy.orm import Session

from course_app.classes.classroom_models import Classroom, Student
from course_app.classes.grades.formula import Grade, Result, compute_grade
from course_app.classes.grades.models import KeptScore, Override
from course_app.classes.models import Assignment
from course_app.classes.schedule import ASSIGNMENT_IDS, USER_IDS, Schedule, in_batches, with_students
from course_app.grading.models import JUDGED, Regrade, StoredVerdict, Submission
from course_app.reading.models import SolvedQuiz

_NAMES = bindparam("names", type_=String, expanding=True)
_WANTED = Submission.user_id.in_(USER_IDS), Submission.exercise.in_(_NAMES)
_SUBMISSIONS = (
    select(Submission.user_id, Submission.exercise, Submission.id, Submission.language, Submission.created_at)
    .add_columns(Submission.status, Submission.score, KeptScore.status, KeptScore.score)
    .outerjoin(
        KeptScore,
        (KeptScore.submission_id == Submission.id) & (KeptScore.class_id == bindparam("class_id", type_=Integer)),
    )
    .where(*_WANTED)
)
_ONCE_IN_ERROR = (
    select(Submission.id)
    .join(StoredVerdict)
    .where(*_WANTED, StoredVerdict.status == "error", StoredVerdict.regrade_id.is_(None))
)
_SOLVED = select(SolvedQuiz.user_id, SolvedQuiz.lesson, SolvedQuiz.quiz, SolvedQuiz.solved_at).where(
    SolvedQuiz.user_id.in_(USER_IDS), SolvedQuiz.lesson.in_(_NAMES)
)
_OVERRIDES = select(Override).where(Override.assignment_id.in_(ASSIGNMENT_IDS)).order_by(Override.id)


class Records:
    """With `proposed`, the grades are those that applying that regrade would give."""

    def __init__(
        self,
        session: Session,
        classroom: Classroom,
        students: Sequence[Student],
        assignments: Sequence[Assignment],
        proposed: Regrade | None = None,
    ) -> None:
        self.assignments, self.schedule = assignments, Schedule(session, classroom.time_zone, students, assignments)
        self.submissions: dict[int | None, dict[str, list[Result]]] = defaultdict(lambda: defaultdict(list))
        self._solved: dict[int | None, dict[tuple[str, str], datetime]] = defaultdict(dict)
        self._overrides: dict[tuple[int, int], dict[str | None, Override]] = defaultdict(dict)

        overrides = session.scalars(_OVERRIDES, {"assignment_ids": [each.id for each in assignments]})
        for student, override in with_students(overrides, students):
            self._overrides[student.id, override.assignment_id][override.exercise] = override
        proposals = _proposals(session, proposed) if proposed else {}
        lessons = [lesson.lesson for each in assignments for lesson in each.graded_lessons]
        for user_ids in in_batches([each.user_id for each in students if each.user_id]):
            for user_id, exercise, result in self._read(session, classroom, user_ids, proposals):
                self.submissions[user_id][exercise].append(result)
            if lessons:
                solved = session.connection().execute(_SOLVED, {"user_ids": user_ids, "names": lessons})
                for user_id, lesson, quiz, solved_at in solved:
                    self._solved[user_id][lesson, quiz] = solved_at

    def grade(self, student: Student, assignment: Assignment) -> Grade:
        terms, overrides = (
            self.schedule.terms(student, assignment),
            self._overrides.get((student.id, assignment.id), {}),
        )
        submissions, solved = self.submissions.get(student.user_id, {}), self._solved.get(student.user_id, {})
        return compute_grade(assignment, terms, submissions, solved, overrides)

    def grades(self, student: Student) -> list[Grade]:
        return [self.grade(student, assignment) for assignment in self.assignments]

    def _read(
        self, session: Session, classroom: Classroom, user_ids: Sequence[int], proposals: dict[int, tuple[str, float]]
    ) -> Iterator[tuple[int, str, Result]]:
        connection = session.connection()
        limited = [exercise for each in self.assignments if each.attempts for exercise in each.exercises]
        free = set(connection.scalars(_ONCE_IN_ERROR, {"user_ids": user_ids, "names": limited}) if limited else ())
        exercises = [exercise for each in self.assignments for exercise in each.exercises]
        rows = connection.execute(_SUBMISSIONS, {"user_ids": user_ids, "names": exercises, "class_id": classroom.id})
        for user_id, exercise, submission_id, language, at, status, score, kept_status, kept_score in rows.all():
            if submission_id in proposals and status != "queued":
                status, score = proposals[submission_id]
            elif kept_status and (kept_status == "passed", kept_score) > (status == "passed", score):
                status, score = kept_status, kept_score
            yield user_id, exercise, Result(at, status, score, submission_id, submission_id in free, language)


def _proposals(session: Session, regrade: Regrade) -> dict[int, tuple[str, float]]:
    verdicts = select(StoredVerdict.submission_id, StoredVerdict.status, StoredVerdict.score)
    judged = verdicts.where(StoredVerdict.regrade_id == regrade.id, StoredVerdict.status.in_(JUDGED))
    return {submission_id: (status, score) for submission_id, status, score in session.execute(judged)}
