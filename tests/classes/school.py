"""A class on the small course, run through the same requests that a browser sends."""

import csv
import io
import re
from datetime import UTC, datetime
from html import unescape
from zoneinfo import ZoneInfo

import pytest
from sqlalchemy import select

from course_app.classes.classroom_models import Classroom, Student
from course_app.classes.models import Assignment
from course_app.course.current import current_course
from course_app.grading.models import Submission
from course_app.grading.verdicts import record_verdict
from course_app.platform.storage.database import db
from graders.model.failures import Assertion
from graders.model.verdict import CheckResult, Verdict
from tests.workbench.small_course import write_course

CHECK_NAMES = ("returns_the_json", "obeys_retry_after", "secret_check")


@pytest.fixture
def course_folder(tmp_path):
    write_course(tmp_path / "course")
    return tmp_path / "course"


@pytest.fixture
def class_of(app, client_for):
    return lambda instructor, name="Networks": TaughtClass(app, client_for, instructor, name)


@pytest.fixture
def taught(class_of, instructor):
    return class_of(instructor)


@pytest.fixture
def rival(make_user):
    return make_user("rival@example.test", name="Rival Instructor", is_instructor=True, vouched=True)


@pytest.fixture
def submit(app):
    """Stores a submission with a verdict that fails the named checks, as of any time."""

    def submit(user, exercise="fetch", failing=(), at=None, code="pass"):
        checks = tuple(
            CheckResult(name, name not in failing, Assertion("No.") if name in failing else None)
            for name in CHECK_NAMES
        )
        with app.app_context():
            submission = Submission(user_id=user.id, exercise=exercise, code=code, created_at=at or datetime.now(UTC))
            db.add(submission)
            db.flush()
            version = current_course().exercises[exercise].spec.version
            record_verdict(db, submission.id, Verdict("failed" if failing else "passed", checks, ()), version)
            db.commit()
        return submission

    return submit


class TaughtClass:
    def __init__(self, app, client_for, instructor, name):
        self.app, self.client_for, self.client = app, client_for, client_for(instructor)
        self.path = self.client.post("/classes", data={"name": name, "time_zone": "America/New_York"}).location
        self.id = int(self.path.rpartition("/")[2])

    def get(self, path=""):
        return self.client.get(self.path + path)

    def post(self, path, **form):
        return self.client.post(self.path + path, data=form, follow_redirects=True)

    def stored(self, query):
        with self.app.app_context():
            return db.scalars(query).all()

    @property
    def code(self):
        return self.stored(select(Classroom.join_code).filter_by(id=self.id))[0]

    def students(self, **columns):
        return self.stored(select(Student).filter_by(class_id=self.id, **columns).order_by(Student.id))

    def invite(self, email, name=""):
        """Returns the invitation's link."""
        self.post("/roster/import", text=f'name,email\n"{name}",{email}\n')
        return next(row["invitation"] for row in self.table("/invitations.csv") if row["email"] == email)

    def enrol(self, user):
        """Joins by code, and returns the path of the student's page."""
        assert self.client_for(user).post(f"/join/{self.code}").status_code == 302
        return f"/students/{self.students(user_id=user.id)[0].id}"

    def assign(self, due, exercises=("fetch",), title="Week 1", **rules):
        saved = self.post("/assignments/new", name=title, due=due, exercises=list(exercises), **rules)
        assert saved.status_code == 200, words(saved)
        return self.stored(select(Assignment.id).filter_by(class_id=self.id, title=title))[0]

    def table(self, path="/gradebook.csv"):
        return list(csv.DictReader(io.StringIO(self.get(path).data.decode("utf-8-sig"), newline="")))

    def points(self, title="Week 1"):
        return [float(row[f"{title} (points)"]) for row in self.table()]

    def reset_link(self, student_path):
        found = re.search(r"http://\S+/password/\w+", self.post(f"{student_path}/reset").text)
        return found and found[0]


def new_york(text):
    return datetime.fromisoformat(text).replace(tzinfo=ZoneInfo("America/New_York"))


def words(response):
    """A page's text, on one line."""
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", response.text)).split())
