"""What a regrade does to points, in its own class and in its students' other classes. The caller commits."""

from collections import Counter

from sqlalchemy import delete, select

from course_app.classes.assignments import assignments_of
from course_app.classes.classroom_models import Classroom, Student
from course_app.classes.grades.models import KeptScore
from course_app.classes.grades.records import Records
from course_app.classes.grades.updates import NOTHING_EARNED, stored_grades
from course_app.classes.roster import accounts_in, students_of
from course_app.grading.models import JUDGED, Regrade, StoredVerdict, Submission
from course_app.platform.storage.database import db


def points_changed_by(classroom: Classroom, regrade: Regrade) -> list[tuple[Student, float, float]]:
    """Whose points for the exercise's assignment would change, from what to what."""
    assignments = [each for each in assignments_of(classroom) if regrade.exercise in each.exercises]
    students = students_of(classroom)
    before, records = stored_grades(db, students, assignments), Records(db, classroom, students, assignments, regrade)
    changes = [
        (student, before.get((student.id, grade.assignment.id), NOTHING_EARNED)[0], grade.points)
        for student in students
        for grade in records.grades(student)
    ]
    return [(student, old, new) for student, old, new in changes if old != new]


def keep_scores_elsewhere(classroom: Classroom, regrade: Regrade) -> None:
    """Call before the regrade is applied."""
    is_lowered = (StoredVerdict.status == "failed") & (
        (Submission.status == "passed") | (StoredVerdict.score < Submission.score)
    )
    lowered = (
        select(Student.class_id, Submission.id, Submission.status, Submission.score)
        .join(Submission, Submission.user_id == Student.user_id)
        .join(StoredVerdict)
        .where(StoredVerdict.regrade_id == regrade.id, is_lowered, Student.class_id != classroom.id)
    )
    for class_id, submission_id, status, score in db.execute(lowered).all():
        earlier = db.get(KeptScore, (class_id, submission_id))
        if earlier is None or (status == "passed", score) > (earlier.status == "passed", earlier.score):
            db.merge(KeptScore(class_id=class_id, submission_id=submission_id, status=status, score=score))


def forget_kept_scores(classroom: Classroom, regrade: Regrade) -> None:
    judged = (
        select(StoredVerdict.submission_id).filter_by(regrade_id=regrade.id).where(StoredVerdict.status.in_(JUDGED))
    )
    db.execute(delete(KeptScore).filter_by(class_id=classroom.id).where(KeptScore.submission_id.in_(judged)))


def kept_exercises(classroom: Classroom) -> Counter[str]:
    """For each exercise, how many students have work that counts for more here than its current verdict says."""
    kept = (
        select(Submission.exercise, Submission.user_id)
        .distinct()
        .join(KeptScore)
        .where(KeptScore.class_id == classroom.id)
    )
    is_higher = (KeptScore.score > Submission.score) | (
        (KeptScore.status == "passed") & (Submission.status != "passed")
    )
    return Counter(db.scalars(kept.where(is_higher, Submission.user_id.in_(accounts_in(classroom)))))
