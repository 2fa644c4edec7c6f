"""A site in mid-term, at the usual size or a multiple of it: the course, one class, and its stored work."""

import re
import shutil
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from flask import Flask
from sqlalchemy import insert, literal, select

from course_app.accounts.models import Purpose, User
from course_app.accounts.passwords import hash_password
from course_app.accounts.tokens import issue_token
from course_app.app import create_app
from course_app.classes.classroom_models import Student
from course_app.classes.classrooms import create_class
from course_app.classes.models import Assignment
from course_app.course.current import current_course
from course_app.course.model import Course
from course_app.grading.models import FailedCheck, StoredVerdict, Submission
from course_app.grading.progress import refresh_progress
from course_app.grading.verdicts import record_verdict
from course_app.platform.settings import Settings, course_folder
from course_app.platform.storage.database import db, utc_now
from graders.grader import Grader
from tests.fixtures.site import PASSWORD

STUDENTS = 200
EXERCISES_TRIED = 10
TRIES = 5
EXERCISE = "resilient-fetch"
CLASS = "Benchmark"


@dataclass
class Site:
    settings: Settings
    app: Flask
    course: Course
    instructor: User
    students: list[User]
    class_id: int

    @property
    def roster(self):
        return "Name,Email\n" + "".join(f"{student.name},{student.email}\n" for student in self.students)

    @property
    def size(self):
        with self.app.app_context():
            stored = db.query(Submission).count()
        return f"{len(self.course.lessons)} lessons, {len(self.students):,} students, {stored:,} submissions"

    def token(self, user):
        with self.app.app_context():
            secret = issue_token(Purpose.API, user)
            db.commit()
        return secret


@contextmanager
def grown_site(scale, *, tries=TRIES, course_scale=None):
    with tempfile.TemporaryDirectory() as scratch:
        course = _repeat_course(Path(scratch, "course"), course_scale or scale)
        settings = Settings(data=Path(scratch, "data"), course=course)
        app = create_app(settings)
        with app.app_context():
            instructor, students, class_id = _enrol(STUDENTS * scale)
            _store_work(students, tries)
            db.commit()
            site = Site(settings, app, current_course(), instructor, students, class_id)
        yield site


def _repeat_course(folder, times):
    """The course, then copies of its lessons, each embedding copies of its exercises."""
    original = course_folder()
    for part in ("lessons", "exercises"):
        shutil.copytree(original / part, folder / part)
    for copy in range(1, times):
        for exercise in original.glob("exercises/*/"):
            shutil.copytree(exercise, folder / "exercises" / f"{exercise.name}-{copy}")
        for file in original.glob("lessons/[0-9]*.*"):
            text = re.sub(r"(?<=\.\./exercises/)([\w-]+)", rf"\1-{copy}", file.read_text())
            name, _, ending = file.name.partition(".")
            (folder / "lessons" / f"{copy}{name}-{copy}.{ending}").write_text(text)
    return folder


def _enrol(count):
    password_hash = hash_password(PASSWORD)
    instructor = User(email="grace@example.test", name="Grace", password_hash=password_hash, is_instructor=True)
    students = [
        User(email=f"s{n}@example.test", name=f"Student {n}", password_hash=password_hash) for n in range(count)
    ]
    db.add_all([instructor, *students])
    db.flush()
    class_id = create_class(CLASS, "UTC", [instructor]).id
    place = {"class_id": class_id, "is_listed": True, "joined_at": utc_now()}
    db.add_all(Student(email=user.email, name=user.name, user_id=user.id, **place) for user in students)
    for number, exercise in enumerate(_tried()):
        db.add(Assignment(class_id=class_id, title=f"Week {number}", due=datetime(2027, 1, 1), exercises=[exercise]))
    return instructor, students, class_id


def _tried():
    return list(dict.fromkeys([EXERCISE, *current_course().exercises]))[:EXERCISES_TRIED]


def _store_work(students, tries):
    """The first student really fails and then passes each exercise. The others get copies, made in the database."""
    first, *others = (student.id for student in students)
    with Grader() as grader:
        for exercise in map(current_course().exercises.get, _tried()):
            answers = [
                (code, grader.grade(exercise.spec, code))
                for code in (exercise.spec.starter, exercise.tasks["python"].solution)
            ]
            for code, verdict in ([answers[0]] * tries + answers[1:])[1:]:
                db.add(submission := Submission(user_id=first, exercise=exercise.id, code=code))
                db.flush()
                record_verdict(db, submission.id, verdict, exercise.spec.version)
                _copy(submission, others, failed=[check.name for check in verdict.checks if not check.passed])
            refresh_progress(db, exercise.id, others)


def _copy(original, user_ids, failed):
    def columns(model, **changed):
        kept = {column.name: column for column in model.__table__.columns if column.name != "id"} | changed
        return list(kept), select(*kept.values())

    names, rows = columns(Submission, user_id=User.id)
    rows = rows.join(User, User.id.in_(user_ids)).where(Submission.id == original.id)
    db.execute(insert(Submission).from_select(names, rows))
    names, rows = columns(StoredVerdict, submission_id=Submission.id)
    rows = rows.select_from(StoredVerdict).join(Submission, Submission.id > original.id)
    db.execute(insert(StoredVerdict).from_select(names, rows.where(StoredVerdict.submission_id == original.id)))
    for name in failed:
        rows = select(StoredVerdict.id, literal(name)).where(StoredVerdict.submission_id > original.id)
        db.execute(insert(FailedCheck).from_select(["verdict_id", "name"], rows))
