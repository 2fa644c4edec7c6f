"""How far the reader has come: exercises passed and quick checks solved, lesson by lesson."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Integer, bindparam, case, literal, select, union_all
from sqlalchemy.exc import IntegrityError

from course_app.accounts.logins import current_user
from course_app.course.model import Course, Embed, Lesson, Quiz
from course_app.grading.models import Progress, Submission
from course_app.platform.storage.database import db
from course_app.reading.models import SolvedQuiz, quiz_solved

# Everything that a lesson's page asks of the database, in one round trip.
_USER = bindparam("user", type_=Integer)
_STATES = union_all(
    select(Progress.exercise, case((Progress.passed_at.is_(None), "attempted"), else_="passed")).where(
        Progress.user_id == _USER
    ),
    select(SolvedQuiz.quiz, literal("solved")).where(SolvedQuiz.user_id == _USER, SolvedQuiz.lesson == bindparam("id")),
)
_LATEST_WORK = (
    select(Progress.exercise, Progress.passed_at, Progress.last_submitted_at, Submission.language)
    .join(Submission, Submission.id == Progress.last_submission_id)
    .where(Progress.user_id == _USER)
)


@dataclass(frozen=True)
class LessonProgress:
    """Counts what the lesson holds today. Rows for a removed part stay stored, and count again if it returns."""

    lesson: Lesson
    exercises: tuple[tuple[str, str], ...]  # (id, "passed" or "attempted" or "")
    solved: frozenset[str]

    @property
    def quizzes_solved(self) -> int:
        return len(self.solved)

    @property
    def done(self) -> int:
        return self.quizzes_solved + sum(state == "passed" for _, state in self.exercises)

    @property
    def total(self) -> int:
        return len(self.lesson.quizzes) + len(self.exercises)

    @property
    def finished(self) -> bool:
        return 0 < self.total == self.done

    @property
    def started(self) -> bool:
        return bool(self.solved) or any(state for _, state in self.exercises)

    @property
    def resume_at(self) -> str | None:
        """The anchor of the first thing left to do in a lesson that has been started."""
        states = dict(self.exercises)
        for block in self.lesson.blocks if self.started else ():
            if isinstance(block, Quiz) and block.id not in self.solved:
                return f"quiz-{block.id}"
            if isinstance(block, Embed) and states.get(block.exercise_id, "passed") != "passed":
                return f"exercise-{block.exercise_id}"
        return None


@dataclass(frozen=True)
class CourseProgress:
    lessons: dict[str, LessonProgress]
    states: dict[str, str]
    done: int
    total: int
    next_lesson: Lesson | None  # None once all is finished

    @property
    def started(self) -> bool:
        return bool(self.done or self.states)


def lesson_progress(course: Course, lesson: Lesson) -> LessonProgress:
    states: dict[str, str] = {}
    solved: set[str] = set()
    if current_user.is_authenticated:
        for key, state in db.connection().execute(_STATES, {"user": current_user.id, "id": lesson.id}).all():
            if state == "solved":
                solved.add(key)
            else:
                states[key] = state
    return _progress_in(course, lesson, states, solved)


def course_progress(course: Course) -> CourseProgress:
    states: dict[str, str] = {}
    solved: dict[str, set[str]] = {}
    activity: list[tuple[datetime, str | None]] = []
    if current_user.is_authenticated:
        for exercise_id, passed_at, at, language in db.execute(_LATEST_WORK, {"user": current_user.id}):
            if exercise := course.exercises.get(exercise_id):
                states[exercise_id] = "passed" if passed_at else "attempted"
                activity.append((at, exercise.lesson_in(language)))
        quizzes = select(SolvedQuiz.lesson, SolvedQuiz.quiz, SolvedQuiz.solved_at).filter_by(user_id=current_user.id)
        for lesson_id, quiz_id, solved_at in db.execute(quizzes):
            solved.setdefault(lesson_id, set()).add(quiz_id)
            activity.append((solved_at, lesson_id))

    lessons = {
        key: _progress_in(course, lesson, states, solved.get(key, set())) for key, lesson in course.lessons.items()
    }
    _, latest = max(((at, key) for at, key in activity if key and key in lessons), default=(None, None))
    return CourseProgress(
        lessons=lessons,
        states=states,
        done=sum(state == "passed" for state in states.values()) + sum(p.quizzes_solved for p in lessons.values()),
        total=len(course.exercises) + sum(len(lesson.quizzes) for lesson in course.lessons.values()),
        next_lesson=_next_lesson(list(lessons.values()), course.lessons[latest].number - 1 if latest else 0),
    )


def record_solved(user_id: int, lesson: Lesson, quiz: Quiz) -> None:
    if db.get(SolvedQuiz, (user_id, lesson.id, quiz.id)) is None:
        db.add(SolvedQuiz(user_id=user_id, lesson=lesson.id, quiz=quiz.id))
        try:
            quiz_solved.send(db, lesson=lesson.id, user_id=user_id)
            db.commit()
        except IntegrityError:  # the same answer arrived twice at once
            db.rollback()


def _progress_in(course: Course, lesson: Lesson, states: dict[str, str], solved: set[str]) -> LessonProgress:
    exercises = tuple((key, states.get(key, "")) for key in lesson.exercise_ids if key in course.exercises)
    return LessonProgress(lesson, exercises, frozenset(solved & lesson.quizzes.keys()))


def _next_lesson(lessons: list[LessonProgress], latest: int) -> Lesson | None:
    """Onward from where the reader last worked, and then back to whatever they skipped."""
    onward = [progress for progress in lessons[latest:] if not progress.finished]
    skipped = [progress for progress in lessons[:latest] if progress.done < progress.total]
    return next((progress.lesson for progress in onward + skipped), None)
