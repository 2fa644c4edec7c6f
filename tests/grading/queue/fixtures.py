"""A site on the small course, graded in the test's own process, one job at a time."""

import uuid
from datetime import timedelta

import pytest
from sqlalchemy import update

from course_app.grading.queue.dispatcher import Dispatcher
from course_app.grading.queue.models import Job
from course_app.grading.queue.worker import Worker
from course_app.platform.storage.database import db, utc_now
from tests.grading.queue.small_course import RIGHT, write_course


@pytest.fixture
def course_folder(tmp_path):
    return write_course(tmp_path / "course")


@pytest.fixture
def worker(app, settings, grader):
    return Worker(settings, grader)


@pytest.fixture
def prompt_worker(app, worker):
    """Grades each job the moment that it is stored."""

    class Prompt(Dispatcher):
        def wake_worker(self, language="python"):
            drain(worker)

    app.extensions["dispatcher"] = Prompt()


@pytest.fixture
def api_for(app, token_for):
    return lambda user: Api(app, token_for(user))


@pytest.fixture
def api(api_for, learner):
    return api_for(learner)


class Api:
    def __init__(self, app, token):
        self.app, self.headers = app, {"Authorization": f"Bearer {token}"}

    def get(self, path):
        return self.app.test_client().get(f"/api/{path}", headers=self.headers)

    def post(self, path, key=None, **body):
        headers = self.headers | ({} if key is None else {"Idempotency-Key": key})
        return self.app.test_client().post(f"/api/{path}", headers=headers, csrf=False, **body)

    def submit(self, code=RIGHT, key=None, exercise="stock"):
        return self.post("submissions", key or uuid.uuid4().hex, json={"exercise": exercise, "code": code})

    def status(self, submission_id):
        return self.get(f"submissions/{submission_id}").json["status"]

    @property
    def progress(self):
        return self.get("progress").json["exercises"]


def drain(worker):
    while worker.work_once():
        pass


def let_time_pass():
    """End every lease and every backoff."""
    past = utc_now() - timedelta(seconds=1)
    db.execute(update(Job).where(Job.lease_until.is_not(None)).values(lease_until=past))
    db.execute(update(Job).where(Job.ready_at.is_not(None)).values(ready_at=past))
    db.commit()
