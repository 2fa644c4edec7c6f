"""Regrading, confined to one class. The caller commits.

A submission has one current verdict, whatever classes its author is in. So their other classes keep any pass or
score that a regrade takes away, until they regrade too.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime

from sqlalchemy import Row, Select, delete, func, select

from course_app.classes.classroom_models import Classroom, Student, lock_class
from course_app.classes.grades.models import ClassRegrade, KeptPass
from course_app.classes.grades.regraded import forget_kept_scores, keep_scores_elsewhere, kept_exercises
from course_app.classes.roster import accounts_in, students_of
from course_app.classes.stale_regrades import is_complete, staleness
from course_app.course.current import current_course
from course_app.course.model import CourseExercise
from course_app.grading.models import Progress, Regrade, StoredVerdict, Submission
from course_app.grading.progress import lock_learners
from course_app.grading.regrading import (
    Change,
    Preview,
    RegradeRefused,
    apply_regrade,
    discard_regrade,
    preview_regrade,
    start_regrade,
)
from course_app.platform.forms.refusals import Refused
from course_app.platform.storage.database import db
from course_app.platform.words import say


def regrades_of(classroom: Classroom) -> Sequence[Regrade]:
    return db.scalars(_of(classroom).order_by(Regrade.id.desc())).all()


def find_regrade(classroom: Classroom, regrade_id: int) -> Regrade | None:
    return db.scalar(_of(classroom).where(Regrade.id == regrade_id))


def regradable(classroom: Classroom) -> list[tuple[CourseExercise, int, int]]:
    """Each exercise with graded work, its number of submissions, and how many of them met an older version."""
    exercises = current_course().exercises
    counts = (
        select(Submission.exercise, StoredVerdict.exercise_version, func.count())
        .join(StoredVerdict)
        .where(StoredVerdict.is_current, Submission.user_id.in_(accounts_in(classroom)))
        .group_by(Submission.exercise, StoredVerdict.exercise_version)
    )
    total, outdated = Counter[str](), Counter[str]()
    for exercise, version, count in db.execute(counts):
        total[exercise] += count
        if exercise in exercises and version != exercises[exercise].spec.version:
            outdated[exercise] += count
    outdated.update(Counter(kept.exercise for kept, _ in _kept_passes(classroom)) | kept_exercises(classroom))
    return [(each, total[key], min(outdated[key], total[key])) for key, each in exercises.items() if total[key]]


def begin_regrade(classroom: Classroom, exercise_id: str) -> Regrade:
    """The exercise's open regrade if it is still complete, so that asking twice does the work once. Else a new one."""
    exercise = _served(exercise_id)
    lock_class(classroom.id)
    if regrade := db.scalar(_of(classroom).where(Regrade.exercise == exercise.id, Regrade.applied_at.is_(None))):
        if is_complete(classroom, regrade):
            return regrade
        discard_regrade(regrade)
    regrade = start_regrade(exercise.id, _accounts(classroom))
    db.add(ClassRegrade(regrade_id=regrade.id, class_id=classroom.id))
    return regrade


def preview_for(classroom: Classroom, regrade: Regrade) -> tuple[Preview, list[tuple[Student, Change]]]:
    """How far the regrade is, and who in the class would change, by name."""
    preview = preview_regrade(regrade)
    changes: dict[int | None, Change] = {change.user_id: change for change in preview.changes}
    for kept, earned_at in _kept_passes(classroom):
        if kept.exercise == regrade.exercise:
            after = changes.pop(kept.user_id).passed_at_after if kept.user_id in changes else earned_at
            if after != kept.passed_at:
                changes[kept.user_id] = Change(kept.user_id, kept.passed_at, after)
    return preview, [(s, changes[s.user_id]) for s in students_of(classroom) if s.user_id in changes]


def apply_to_class(classroom: Classroom, regrade: Regrade) -> None:
    if regrade.applied_at:
        return
    lock_class(classroom.id)
    lock_learners(db, _accounts(classroom))
    if stale := staleness(classroom, regrade):
        raise Refused(None, stale.message)
    db.execute(delete(KeptPass).filter_by(class_id=classroom.id, exercise=regrade.exercise))
    forget_kept_scores(classroom, regrade)
    keep_scores_elsewhere(classroom, regrade)
    for change in preview_regrade(regrade).changes:
        before, after = change.passed_at_before, change.passed_at_after
        if before and (after is None or after > before):
            _keep_elsewhere(classroom, change.user_id, regrade.exercise, before)
    with _as_form_refusal():
        apply_regrade(regrade, _served(regrade.exercise).spec.version)


def discard_preview(regrade: Regrade) -> None:
    with _as_form_refusal():
        discard_regrade(regrade)


def discard_open_regrades(classroom: Classroom) -> None:
    for regrade in regrades_of(classroom):
        if regrade.applied_at is None:
            discard_regrade(regrade)


@contextmanager
def _as_form_refusal() -> Iterator[None]:
    try:
        yield
    except RegradeRefused as refusal:
        raise Refused(None, str(refusal)) from refusal


def _kept_passes(classroom: Classroom) -> Sequence[Row[KeptPass, datetime | None]]:
    """Those that make a difference, each with when the student passed by the current verdicts."""
    return db.execute(
        select(KeptPass, Progress.passed_at)
        .join(Progress, (Progress.user_id == KeptPass.user_id) & (Progress.exercise == KeptPass.exercise))
        .where(KeptPass.class_id == classroom.id, KeptPass.user_id.in_(accounts_in(classroom)))
        .where(Progress.passed_at.is_(None) | (Progress.passed_at > KeptPass.passed_at))
    ).all()


def _keep_elsewhere(classroom: Classroom, user_id: int, exercise: str, passed_at: datetime) -> None:
    others = select(Student.class_id).where(Student.user_id == user_id, Student.class_id != classroom.id)
    for class_id in db.scalars(others).all():
        earlier = db.get(KeptPass, (class_id, user_id, exercise))
        if earlier is None or passed_at < earlier.passed_at:
            db.merge(KeptPass(class_id=class_id, user_id=user_id, exercise=exercise, passed_at=passed_at))


def _accounts(classroom: Classroom) -> list[int]:
    return [user_id for user_id in db.scalars(accounts_in(classroom)) if user_id]


def _of(classroom: Classroom) -> Select[Regrade]:
    return select(Regrade).join(ClassRegrade).where(ClassRegrade.class_id == classroom.id)


def _served(exercise_id: str) -> CourseExercise:
    if exercise := current_course().exercises.get(exercise_id):
        return exercise
    raise Refused(None, say("The course has no exercise {exercise}.", exercise=repr(exercise_id)))
