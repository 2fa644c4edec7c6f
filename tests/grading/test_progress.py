import shutil
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from course_app.app import create_app
from course_app.grading.models import Submission
from course_app.grading.progress import latest_failures, progress_by_exercise
from course_app.grading.verdicts import record_verdict
from course_app.platform.storage.database import db
from graders.model.verdict import Verdict
from tests.fixtures.site import on_both_databases
from tests.grading.queue.small_course import RIGHT, WRONG

pytestmark = [on_both_databases, pytest.mark.usefixtures("app_context")]


def test_a_later_failure_never_undoes_a_pass(api, learner, prompt_worker):
    api.submit(WRONG)
    assert api.progress == {"stock": "attempted"}

    passing, last = api.submit(RIGHT).json["id"], api.submit(WRONG).json["id"]

    progress = progress_by_exercise(learner.id)["stock"]
    assert api.progress == {"stock": "passed"}
    assert (progress.attempts, progress.best_score, progress.last_submission_id) == (3, 1, last)
    assert progress.passed_at == db.get(Submission, passing).created_at
    assert db.execute(latest_failures()).all() == [(learner.id, "stock", "reads_another")]


def test_verdicts_that_arrive_together_and_in_any_order_all_count(app, api, learner):
    ids = [api.submit().json["id"] for _ in range(6)]
    start = Barrier(len(ids))

    def record(submission_id):
        with app.app_context():
            start.wait()
            record_verdict(db, submission_id, Verdict("passed", (), ()), "v1")
            db.commit()

    with ThreadPoolExecutor(len(ids)) as pool:
        list(pool.map(record, reversed(ids)))

    progress = progress_by_exercise(learner.id)["stock"]
    assert (progress.attempts, progress.last_submission_id) == (6, ids[-1])
    assert progress.passed_at == db.get(Submission, ids[0]).created_at


def test_progress_outlives_its_exercise(api, settings, prompt_worker):
    passed = api.submit(RIGHT).json
    shutil.rmtree(settings.course / "exercises/stock")

    client = create_app(settings).test_client()

    assert client.get("/api/progress", headers=api.headers).json == {"exercises": {"stock": "passed"}}
    assert client.get(f"/api/submissions/{passed['id']}", headers=api.headers).json == passed
