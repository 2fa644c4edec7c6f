"""Whether a regrade that has not been applied still describes the class and the exercise."""

from enum import Enum, auto

from sqlalchemy import ColumnElement, exists, or_, select

from course_app.classes.classroom_models import Classroom
from course_app.classes.roster import accounts_in
from course_app.course.current import current_course
from course_app.grading.models import Regrade, StoredVerdict, Submission
from course_app.grading.queue.models import Job
from course_app.grading.regrading import is_outdated
from course_app.platform.storage.database import db
from course_app.platform.words import say
from graders.words.templates import translatable


class Staleness(Enum):
    EXERCISE_CHANGED = auto()
    STUDENT_LEFT = auto()
    STUDENT_JOINED = auto()

    @property
    def message(self) -> str:
        return say(_MESSAGES[self])


_MESSAGES = {
    Staleness.EXERCISE_CHANGED: translatable("The exercise has changed since this regrade began. Preview it again."),
    Staleness.STUDENT_LEFT: translatable("Someone has left the class since this regrade began. Preview it again."),
    Staleness.STUDENT_JOINED: translatable("Someone has joined the class since this regrade began. Preview it again."),
}


def staleness(classroom: Classroom, regrade: Regrade) -> Staleness | None:
    """Why the regrade may not be applied. Work sent since it began is no reason, if it met the present checks."""
    exercise = current_course().exercises.get(regrade.exercise)
    if exercise is None or is_outdated(regrade, exercise.spec.version):
        return Staleness.EXERCISE_CHANGED
    if _any_submission(_is_covered(regrade), Submission.user_id.not_in(accounts_in(classroom))):
        return Staleness.STUDENT_LEFT
    met_other_checks = Submission.current.has(StoredVerdict.exercise_version.not_in([exercise.spec.version, ""]))
    waited = Submission.current.has(StoredVerdict.graded_at > regrade.created_at)
    was_missed = (Submission.created_at < regrade.created_at) & ~waited
    if _any_submission(*_left_out(classroom, regrade), or_(met_other_checks, was_missed)):
        return Staleness.STUDENT_JOINED
    return None


def is_complete(classroom: Classroom, regrade: Regrade) -> bool:
    """Whether a regrade begun now would grade the same submissions with the same checks."""
    return not staleness(classroom, regrade) and not _any_submission(*_left_out(classroom, regrade))


def _left_out(classroom: Classroom, regrade: Regrade) -> list[ColumnElement[bool]]:
    in_class = Submission.user_id.in_(accounts_in(classroom))
    return [in_class, Submission.exercise == regrade.exercise, Submission.status != "queued", ~_is_covered(regrade)]


def _is_covered(regrade: Regrade) -> ColumnElement[bool]:
    graded = select(StoredVerdict.submission_id).filter_by(regrade_id=regrade.id)
    return Submission.id.in_(graded.union(select(Job.submission_id).filter_by(regrade_id=regrade.id)))


def _any_submission(*conditions: ColumnElement[bool]) -> bool:
    return bool(db.scalar(select(exists(select(Submission.id).where(*conditions)))))
