"""Saving drafts without losing an update, and keeping the texts that they replace."""

from msgspec import Struct
from sqlalchemy import delete, select, update
from sqlalchemy.exc import IntegrityError

from course_app.course.current import whole_course
from course_app.course.model import CourseExercise
from course_app.course.translation.starters import is_starter
from course_app.grading.progress import lock_learners
from course_app.platform.storage.database import db
from course_app.workbench.models import Draft, Snapshot
from graders.model.source import Language

MAX_SNAPSHOTS = 50  # for each learner, exercise and language


class StaleDraft(Exception):
    """The version to replace is no longer the current one."""


class VersionedCode(Struct):
    code: str
    version: int


def read_draft(user_id: int | None, exercise: CourseExercise, language: Language) -> VersionedCode:
    """The saved draft, or the starter as version 0. A draft that is only the starter follows the reader's locale."""
    draft = db.get(Draft, (user_id, exercise.id, language)) if user_id else None
    if draft and not is_starter(whole_course(), exercise.id, language, draft.code):
        return VersionedCode(draft.code, draft.version)
    return VersionedCode(exercise.tasks[language].starter, draft.version if draft else 0)


def save_draft(user_id: int, exercise: str, language: Language, code: str, replaces: int) -> VersionedCode:
    if replaces == 0:
        db.add(Draft(user_id=user_id, exercise=exercise, language=language, code=code, version=1))
    else:
        current = update(Draft).filter_by(user_id=user_id, exercise=exercise, language=language, version=replaces)
        if db.scalar(current.values(code=code, version=replaces + 1).returning(Draft.version)) is None:
            raise StaleDraft
    try:
        db.commit()
    except IntegrityError as error:
        raise StaleDraft from error
    return VersionedCode(code, replaces + 1)


def drafted_exercises(user_id: int) -> set[str]:
    return set(db.scalars(select(Draft.exercise).filter_by(user_id=user_id)))


def list_snapshots(user_id: int, exercise: str, language: Language) -> list[Snapshot]:
    """Newest first."""
    own = select(Snapshot).filter_by(user_id=user_id, exercise=exercise, language=language)
    return list(db.scalars(own.order_by(Snapshot.id.desc())))


def keep_snapshot(user_id: int, exercise: str, language: Language, code: str, reason: str) -> None:
    """A text is kept once, under its latest reason, so a repeated request pushes no other text out."""
    # Locking and writing come before reading, so that of two requests at once the second sees the first one's row.
    lock_learners(db, [user_id])
    db.add(added := Snapshot(user_id=user_id, exercise=exercise, language=language, code=code, reason=reason))
    db.flush()
    earlier = [snapshot for snapshot in list_snapshots(user_id, exercise, language) if snapshot is not added]
    staying = [snapshot for snapshot in earlier if snapshot.code != code][: MAX_SNAPSHOTS - 1]
    db.execute(delete(Snapshot).where(Snapshot.id.in_(snapshot.id for snapshot in earlier if snapshot not in staying)))
    db.commit()
