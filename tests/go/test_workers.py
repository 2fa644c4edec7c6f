"""Workers that lack Go, or have yet to build its library."""

import threading
from dataclasses import replace

import pytest
from sqlalchemy import select

from course_app.grading.queue import worker_languages
from course_app.grading.queue.models import LoggedError
from course_app.grading.queue.worker import Worker
from course_app.platform.storage.database import db
from graders.model.defects import GoMissing
from graders.model.errors import AuthorError
from tests.classes.school import words
from tests.fixtures.server import LiveServer
from tests.grading.queue.fixtures import drain
from tests.grading.queue.processes import LiveWorker, wait_for

SNIPPET = {"lesson": "in-go", "snippet": "1"}


def test_without_go_its_jobs_wait_and_the_pages_say_what_to_install(
    api, submit_go, settings, grader, monkeypatch, app, client
):
    monkeypatch.setenv("PATH", "")
    with (worker := Worker(settings, grader)).keeping_leases():
        waiting, python = submit_go().json, api.submit().json
        drain(worker)
        assert (api.status(waiting["id"]), api.status(python["id"])) == ("queued", "passed")
        assert "go.dev/dl" in waiting["note"]
        assert "go.dev/dl" in api.post("runs", json=SNIPPET).json["error"]
        for path, is_in_go in {
            "lessons/in-go": True,
            "exercises/stock?language=go": True,
            "lessons/stock": False,
        }.items():
            assert ("go.dev/dl" in words(client.get(f"/{path}"))) == is_in_go
        app.extensions["dispatcher"].workers_may_join = False
        assert "not submitted" in submit_go().json["error"]


def test_python_is_graded_while_go_is_built_and_a_failed_build_is_logged(
    api, submit_go, settings, grader, monkeypatch, app
):
    may_end = threading.Event()

    def build(language):
        may_end.wait()
        raise AuthorError(GoMissing("go1.26", "No space left"))

    monkeypatch.setattr(worker_languages, "runnable_languages", lambda: ("python", "go"))
    monkeypatch.setattr(worker_languages, "is_prepared", lambda language: language == "python")
    monkeypatch.setattr(worker_languages, "prepare", build)
    with (worker := Worker(settings, grader)).keeping_leases():
        waiting, python = submit_go().json, api.submit().json
        drain(worker)
        assert (api.status(waiting["id"]), api.status(python["id"])) == ("queued", "passed")
        assert "preparing Go" in api.post("runs", json=SNIPPET).json["error"]
        may_end.set()
        assert wait_for(lambda: "note" in api.get(f"submissions/{waiting['id']}").json)
    with app.app_context():
        assert "No space left" in db.scalar(select(LoggedError.message))


@pytest.mark.usefixtures("go")
@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_in_a_cluster_only_a_worker_with_go_takes_go(settings, redis_url, api, submit_go):
    settings = replace(settings, broker_url=redis_url)
    without_go = LiveWorker(settings, "--workers", "1")
    without_go.popen_options["env"]["PATH"] = ""
    with LiveServer(settings), without_go:
        waiting, python = submit_go().json, api.submit().json
        assert wait_for(lambda: api.status(python["id"]) == "passed")
        assert api.status(waiting["id"]) == "queued"
        with LiveWorker(settings, "--workers", "1"):
            assert wait_for(lambda: api.status(waiting["id"]) == "passed")


@pytest.mark.usefixtures("go")
def test_compiling_does_not_make_a_job_slow(api, api_for, make_user, submit_go, worker):
    first = submit_go().json
    api_for(make_user()).submit()
    worker.work_once()
    assert api.status(first["id"]) == "passed"
