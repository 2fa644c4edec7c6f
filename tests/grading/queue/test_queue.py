from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta

import pytest
from sqlalchemy import delete, select, update

from course_app.accounts.models import User
from course_app.course.current import current_course
from course_app.grading.models import StoredVerdict
from course_app.grading.queue import recovery
from course_app.grading.queue.course_code import CourseCode
from course_app.grading.queue.jobs import claim_next, enqueue, finish, renew
from course_app.grading.queue.models import Job, Kind, LiveWorker, LoggedError
from course_app.grading.queue.presence import record_presence
from course_app.grading.queue.recovery import MAX_ATTEMPTS, ErrorCause, backoff, give_back
from course_app.grading.queue.upkeep import do_upkeep
from course_app.grading.queue.worker import Worker
from course_app.platform.storage.database import db, utc_now
from graders.model.errors import PlatformError
from graders.model.verdict import Verdict
from tests.fixtures.site import on_both_databases
from tests.grading.queue.fixtures import drain, let_time_pass
from tests.grading.queue.processes import wait_for
from tests.grading.queue.small_course import CHECKS, WRONG, write_checks, write_course

pytestmark = [on_both_databases, pytest.mark.usefixtures("app_context")]


def claim(worker="a worker"):
    claimed = claim_next(db, worker, CourseCode.of(current_course()).version)
    db.commit()
    return claimed


def logged():
    return db.execute(select(LoggedError.cause, LoggedError.attempt).order_by(LoggedError.id)).all()


def test_a_flood_occupies_only_one_worker(api, api_for, make_user):
    flood = [api.submit().json["id"] for _ in range(3)]

    assert (claim("first").submission_id, claim("second")) == (flood[0], None)
    other = api_for(make_user()).submit().json["id"]
    assert claim("second").submission_id == other


def test_workers_that_race_never_get_the_same_job(app):
    jobs = [enqueue(db, Kind.RUN, None) for _ in range(40)]
    db.commit()

    def take_all(name):
        with app.app_context():
            return [each.job_id for each in iter(lambda: claim(name), None)]

    with ThreadPoolExecutor(4) as pool:
        assert sorted(job for taken in pool.map(take_all, "abcd") for job in taken) == jobs


def test_a_job_is_taken_back_when_its_lease_runs_out_and_not_before(api, worker):
    submission = api.submit().json["id"]
    held = claim()
    let_time_pass()
    renew(db, held)
    do_upkeep()
    assert api.status(submission) == "running"

    let_time_pass()
    do_upkeep()
    assert (api.status(submission), logged()) == ("queued", [(ErrorCause.WORKER_LOST, 1)])

    let_time_pass()
    drain(worker)
    assert api.status(submission) == "passed"


def test_a_worker_renews_the_lease_of_a_slow_job(api, worker, grader, monkeypatch):
    def outlast_the_lease(*_, **__):
        let_time_pass()
        assert wait_for(lambda: db.scalar(select(Job.lease_until)) > utc_now())
        do_upkeep()
        return Verdict("passed", (), ())

    monkeypatch.setattr(grader, "grade", outlast_the_lease)
    monkeypatch.setattr("course_app.grading.queue.worker.LEASE", timedelta(seconds=1))
    submission = api.submit().json["id"]
    with worker.keeping_leases():
        worker.work_once()

    assert (api.status(submission), logged()) == ("passed", [])


def test_a_late_worker_changes_nothing(api):
    submission = api.submit().json["id"]
    late = claim("late")
    let_time_pass()
    do_upkeep()
    let_time_pass()
    newer = claim("newer")

    assert not finish(db, late, Verdict("failed", (), ()), "v1")
    give_back(db, late, ErrorCause.PLATFORM, "too late")
    assert finish(db, newer, Verdict("passed", (), ()), "v1")
    assert not finish(db, late, Verdict("failed", (), ()), "v1")
    db.commit()

    assert api.status(submission) == "passed"
    assert db.scalars(select(StoredVerdict.status)).all() == ["passed"]
    assert logged() == [(ErrorCause.WORKER_LOST, 1)]


def test_a_job_that_kills_every_worker_ends_in_an_error_that_costs_nothing(api):
    submission = api.submit().json["id"]
    for _ in range(MAX_ATTEMPTS):
        assert claim().submission_id == submission
        let_time_pass()
        do_upkeep()
        let_time_pass()

    assert (api.status(submission), api.progress, claim()) == ("error", {}, None)
    assert logged() == [(ErrorCause.WORKER_LOST, attempt) for attempt in range(1, MAX_ATTEMPTS + 1)]


def test_a_platform_fault_is_logged_and_retried_later(api, worker, grader, monkeypatch):
    def fail(*_, **__):
        raise PlatformError("no process \0 \ud800")

    submission = api.submit().json["id"]
    with monkeypatch.context() as patch:
        patch.setattr(grader, "grade", fail)
        worker.work_once()
    job, error = db.scalar(select(Job)), db.scalar(select(LoggedError))
    assert job.ready_at - job.created_at >= backoff(1) / 2
    assert (error.cause, "no process" in error.message) == (ErrorCause.PLATFORM, True)

    let_time_pass()
    drain(worker)
    assert api.status(submission) == "passed"


def test_a_broken_check_is_an_error_at_once_and_can_be_run_again(api, client_for, make_user, settings, grader, app):
    write_checks(settings.course, CHECKS.replace("run.result == 3", "{}['<b>secret</b>']"))
    submission = api.submit().json["id"]
    worker = Worker(settings, grader)
    drain(worker)
    operator = client_for(make_user(is_instructor=True, is_operator=True))

    assert (api.status(submission), api.progress, logged()) == ("error", {}, [(ErrorCause.BROKEN_CHECK, 1)])
    assert "secret" not in api.get(f"submissions/{submission}").text
    assert "&lt;b&gt;secret" in operator.get("/queue").text

    write_checks(settings.course, CHECKS)
    app.extensions["course"]().reload = True
    for _ in range(2):
        operator.post(f"/queue/run-again/{submission}")
    assert api.status(submission) == "queued"
    with app.app_context():
        do_upkeep()
    drain(worker)

    assert (api.status(submission), api.progress) == ("passed", {"stock": "passed"})
    assert db.scalars(select(StoredVerdict.status).order_by(StoredVerdict.id)).all() == ["error", "passed"]


def test_a_worker_with_another_course_grades_nothing_until_its_files_match(api, settings, grader, tmp_path):
    write_checks(elsewhere := write_course(tmp_path / "elsewhere"), CHECKS.replace("== 4711", "== 3"))
    worker = Worker(replace(settings, course=elsewhere), grader)
    submission = api.submit(WRONG).json["id"]

    assert not worker.work_once() and not worker.work_once()
    assert (api.status(submission), logged()) == ("queued", [(ErrorCause.OTHER_COURSE, None)])

    write_checks(elsewhere, CHECKS.replace("\n", "\r\n"))
    assert worker.work_once()
    assert api.status(submission) == "failed"


def test_an_account_deleted_in_mid_grade_leaves_nothing_behind(api, learner):
    api.submit()
    held = claim()
    db.execute(delete(User).filter_by(id=learner.id))

    assert not finish(db, held, Verdict("passed", (), ()), "v1")
    assert db.scalar(select(StoredVerdict)) is None


def test_the_site_is_healthy_only_while_a_workers_lease_lasts(app, client, worker):
    app.extensions["dispatcher"].expects_workers = True
    do_upkeep()
    assert client.get("/healthz").status_code == 503

    with worker.keeping_leases():
        assert client.get("/healthz").status_code == 200
    record_presence(db, "killed", worker.course.code.version, {"python": True})
    db.execute(update(LiveWorker).values(lease_until=utc_now()))
    db.commit()
    assert client.get("/healthz").status_code == 503


def test_the_error_log_keeps_only_its_newest_entries(monkeypatch):
    monkeypatch.setattr(recovery, "MAX_ERRORS", 2)
    for message in "abc":
        recovery.log_error(db, ErrorCause.PLATFORM, message, "a worker")
    do_upkeep(tidy=True)

    assert sorted(db.scalars(select(LoggedError.message))) == ["b", "c"]


def test_the_id_of_a_deleted_job_or_submission_is_never_given_again(api, api_for, learner, make_user):
    api.submit()
    before = claim()
    db.execute(delete(User).filter_by(id=learner.id))
    db.commit()
    api_for(make_user()).submit()
    after = claim()

    assert after.job_id > before.job_id and after.submission_id > before.submission_id


def test_backoff_doubles_and_is_jittered():
    for attempt, longest in enumerate([1, 2, 4, 8], start=1):
        waits = {backoff(attempt).total_seconds() for _ in range(20)}
        assert len(waits) > 1 and longest / 2 <= min(waits) and max(waits) <= longest
