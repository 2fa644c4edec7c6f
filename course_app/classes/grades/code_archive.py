"""Everyone's counted code as a zip. JPlag takes each exercise's folder as its root, and MOSS its files with -d."""

import io
import re
import zipfile
from collections.abc import Sequence

from sqlalchemy import select

from course_app.classes.classroom_models import Classroom, Student
from course_app.classes.grades.records import Records
from course_app.classes.models import Assignment
from course_app.classes.schedule import in_batches
from course_app.course.current import current_course
from course_app.grading.models import Submission
from course_app.platform.storage.database import db
from graders.model.source import SUFFIXES


def code_archive(classroom: Classroom, students: Sequence[Student], assignments: Sequence[Assignment]) -> bytes:
    """EXERCISE/STUDENT/EXERCISE.py or .go, and under `_starters/` what the tools should ignore as given."""
    records, served = Records(db, classroom, students, assignments), current_course().exercises
    paths = {
        mark.best.submission_id: f"{mark.id}/{_folder_of(student)}/{mark.id}{SUFFIXES[mark.best.language]}"
        for student in students
        for grade in records.grades(student)
        for mark in grade.marks
        if mark.best and mark.best.submission_id
    }
    with zipfile.ZipFile(output := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for exercise in (each for assignment in assignments for each in assignment.exercises if each in served):
            for language in (spec := served[exercise].spec).languages:
                archive.writestr(f"_starters/{exercise}/{exercise}{SUFFIXES[language]}", spec.starter_in(language))
        for ids in in_batches(list(paths)):
            for submission_id, code in db.execute(select(Submission.id, Submission.code).where(Submission.id.in_(ids))):
                archive.writestr(paths[submission_id], code)
    return output.getvalue()


def _folder_of(student: Student) -> str:
    """The number keeps two students with one address apart. MOSS cannot take a space, and a shell needs no quotes."""
    return f"{re.sub(r'[^a-z0-9@._]', '_', student.email)[:100].lstrip('.')}-{student.id}"
