"""`retrylab serve` and `retrylab worker`, as real processes."""

import os
import re
import signal
import socket
import subprocess
import sys
import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from sqlalchemy import func, select

from course_app.grading.queue.models import Job, LoggedError
from course_app.grading.queue.recovery import ErrorCause
from course_app.grading.queue.waiting_room import SEATS
from course_app.platform.server import THREADS
from course_app.platform.storage.database import db
from tests.fixtures.server import LiveServer
from tests.fixtures.site import environment_for
from tests.grading.queue.processes import LiveWorker, children, descendants, survivors, wait_for
from tests.grading.queue.small_course import CHECKS, ENDLESS, RIGHT, WRONG, write_checks, write_course

# Checks that hold their worker until the test removes a file. They cancel the alarm that ends a check which hangs.
HELD_CHECKS = CHECKS.replace(
    "def reads_the_stock(run):\n",
    """def reads_the_stock(run):
    import os, signal, time
    signal.setitimer(signal.ITIMER_REAL, 0)
    while os.path.exists(GATE):
        time.sleep(0.01)
""",
)

pytestmark = pytest.mark.usefixtures("app_context")


@pytest.fixture
def http_for(token_for, learner):
    headers = {"Authorization": f"Bearer {token_for(learner)}"}
    return lambda server: server.client(headers=headers)


@pytest.fixture
def gate(settings, tmp_path):
    (gate := tmp_path / "gate").touch()
    write_checks(settings.course, HELD_CHECKS.replace("GATE", repr(str(gate))))
    return gate


def submit(http, code=RIGHT):
    body = {"exercise": "stock", "code": code}
    return http.post("/api/submissions", json=body, headers={"Idempotency-Key": uuid.uuid4().hex})


def verdict(http, reply):
    path = f"/api/submissions/{reply.json()['id']}"
    wait_for(lambda: "retry_after" not in http.get(path).json())
    return http.get(path).json()["status"]


def count(column):
    db.rollback()
    return db.scalar(select(func.count(column)))


def test_serve_grades_runs_and_follows_the_course_as_it_is_edited(settings, http_for):
    with LiveServer(settings, "--reload") as server, http_for(server) as http:
        assert http.get(re.search(r"first instructor, open (\S+)", server.log)[1]).status_code == 200
        assert http.post("/api/runs", json={"lesson": "stock", "snippet": "1"}).json()["status"] == "passed"
        assert verdict(http, submit(http, WRONG)) == "failed"

        write_checks(settings.course, CHECKS.replace("== 4711", "== 3"))
        (settings.course / "lessons/01-stock.md").write_text("# Edited\n")
        assert wait_for(lambda: "Edited" in http.get("/lessons/stock").text)

        assert [verdict(http, submit(http, WRONG)) for _ in range(3)] == ["passed"] * 3


def test_sigterm_answers_what_was_asked_and_finishes_what_was_begun(settings, http_for, gate):
    with LiveServer(settings) as server, http_for(server) as http, ThreadPoolExecutor() as pool:
        family = descendants(server.process.pid)
        asked = pool.submit(submit, http)
        assert wait_for(lambda: count(Job.worker))

        server.process.terminate()
        assert wait_for(lambda: not server.is_ready())
        gate.unlink()

        assert asked.result().is_success
        assert server.process.wait() == 0
    assert (count(Job.id), count(LoggedError.id), survivors(family)) == (0, 0, set())


def test_no_process_outlives_a_killed_server_and_its_job_is_recovered(settings, http_for):
    with LiveServer(settings, "--workers", "1") as server, http_for(server) as http, ThreadPoolExecutor() as pool:
        pool.submit(submit, http, ENDLESS)
        assert wait_for(lambda: count(Job.worker))
        family = descendants(server.process.pid)

        server.stop(signal.SIGKILL)
        assert len(family) >= 3 and survivors(family) == set()
        server.start()

        assert db.scalars(select(LoggedError.message)).all() == ["The server stopped in mid-grade."]
        assert wait_for(lambda: http.get("/api/submissions/1").json()["status"] == "failed")


def test_a_killed_worker_is_replaced_and_its_job_retried(settings, http_for, gate):
    with LiveServer(settings, "--workers", "1") as server, http_for(server) as http, ThreadPoolExecutor() as pool:
        asked = pool.submit(submit, http)
        assert wait_for(lambda: count(Job.worker))

        os.kill(*children(server.process.pid), signal.SIGKILL)
        gate.unlink()

        assert verdict(http, asked.result()) == "passed"
        assert db.scalars(select(LoggedError.message)).all() == ["The worker ended with exit code -9."]


def test_a_new_worker_grades_the_served_course_whatever_has_become_of_its_files(settings, http_for):
    with LiveServer(settings, "--workers", "1") as server, http_for(server) as http:
        write_checks(settings.course, CHECKS.replace("== 4711", "== 3"))
        (settings.course / "lessons/01-stock.py").unlink()
        os.kill(*children(server.process.pid), signal.SIGKILL)

        assert verdict(http, submit(http, WRONG)) == "failed"
        assert http.post("/api/runs", json={"lesson": "stock", "snippet": "1"}).json()["status"] == "passed"
        assert http.get("/healthz").status_code == 200


def test_pages_are_served_while_more_requests_wait_than_there_are_threads(settings, make_user, token_for, gate):
    # With idle connections to spare, one of httpx's threads may close the one that another has just taken.
    headers = [{"Authorization": f"Bearer {token_for(make_user())}", "Connection": "close"} for _ in range(2 * THREADS)]
    trial = {"exercise": "stock", "code": RIGHT, "check": "reads_the_stock"}
    with LiveServer(settings, "--workers", "1") as server, server.client() as http, ThreadPoolExecutor(90) as pool:
        runs = [pool.submit(http.post, "/api/runs", json=trial, headers=each) for each in headers]
        assert wait_for(lambda: sum(not run.done() for run in runs) <= SEATS)

        assert http.get("/lessons/stock").status_code == 200
        assert not all(run.done() for run in runs)
        gate.unlink()
        assert {run.result().status_code for run in runs} == {200, 503}


def test_two_hundred_right_answers_in_one_queue_all_pass(api_for, make_user, settings):
    apis = [api_for(make_user()) for _ in range(8)]
    queued = [(api, api.submit(RIGHT).json["id"]) for api in apis for _ in range(25)]

    with LiveServer(settings):
        assert wait_for(lambda: not count(Job.id), seconds=600)

    assert {api.status(submission) for api, submission in queued} == {"passed"}


def test_serve_refuses_to_start_where_it_cannot_confine(settings):
    without_landlock = (
        "import errno, sys, pyseccomp as seccomp, course_app.cli\n"
        "kernel = seccomp.SyscallFilter(seccomp.ALLOW)\n"
        "kernel.add_rule(seccomp.ERRNO(errno.ENOSYS), 'landlock_create_ruleset')\n"
        "kernel.load()\n"
        "course_app.cli.main(['serve', '--port', '0'])"
    )
    command = [sys.executable, "-c", without_landlock]
    result = subprocess.run(command, env=environment_for(settings), capture_output=True, text=True, timeout=120)

    assert (result.returncode, result.stdout) == (2, "")
    assert "Landlock" in result.stderr and "Traceback" not in result.stderr


def test_serve_and_worker_explain_what_keeps_them_from_starting(retrylab):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refusals = {
            "already in use": retrylab("serve", "--workers", 1, "--port", taken.getsockname()[1]),
            "only on loopback": retrylab("serve", "--no-sandbox", "--host", "0.0.0.0"),
            "no proxy": retrylab("serve", "--no-sandbox", RETRYLAB_PROXIES="1"),
            "RETRYLAB_BROKER_URL": retrylab("worker"),
        }

    for words, result in refusals.items():
        assert (result.returncode, words in result.stderr) == (2, True), result.stderr


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_a_cluster_shares_its_work_among_workers_with_the_right_course(settings, redis_url, http_for, tmp_path):
    settings = replace(settings, broker_url=redis_url)
    write_checks(other_course := write_course(tmp_path / "other"), CHECKS.replace("== 4711", "== 3"))
    with (
        LiveServer(settings) as first,
        LiveServer(settings) as second,
        http_for(first) as http,
        http_for(second) as other_http,
        LiveWorker(replace(settings, course=other_course), "--workers", "1"),
    ):
        early = submit(http, WRONG)
        assert wait_for(lambda: count(LoggedError.id))
        assert (early.json()["status"], db.scalar(select(LoggedError.cause))) == ("queued", ErrorCause.OTHER_COURSE)
        assert http.get("/healthz").status_code == 503

        with LiveWorker(settings, "--workers", "1") as worker:
            assert verdict(other_http, early) == "failed"
            assert verdict(http, submit(other_http)) == "passed"
            assert http.post("/api/runs", json={"lesson": "stock", "snippet": "1"}).json()["status"] == "passed"
            assert http.get("/healthz").status_code == 200

            # That run opened the minute in which these are counted, so nothing slow may come between.
            malformed = [each.post("/api/runs", json={}).status_code for _ in range(60) for each in (http, other_http)]
            assert malformed == [400] * 119 + [429]  # The two servers count together.
            family = descendants(worker.process.pid)
        assert (worker.process.returncode, survivors(family)) == (0, set())
        assert http.get("/healthz").status_code == 503
