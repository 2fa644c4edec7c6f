"""No account can take the workers, the web server's threads or the disk from the others."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from random import Random

import pytest
from sqlalchemy import func, select, update
from sqlalchemy.orm import sessionmaker

from course_app.accounts import tokens
from course_app.accounts.models import Purpose
from course_app.grading import quotas
from course_app.grading.models import Submission
from course_app.grading.queue import job_observer, jobs, turns, waiting_room
from course_app.grading.queue.course_code import SERVED_VERSION
from course_app.grading.queue.job_observer import JobObserver, SetAside
from course_app.grading.queue.jobs import claim_next, enqueue, finish, must_make_way, set_aside
from course_app.grading.queue.models import Job, Kind, LoggedError
from course_app.grading.queue.turns import charge
from course_app.platform.storage.database import db, utc_now
from graders.model.verdict import Verdict
from tests.fixtures.site import on_both_databases
from tests.grading.queue.fixtures import drain
from tests.grading.queue.processes import wait_for
from tests.grading.queue.small_course import ENDLESS, RIGHT

pytestmark = pytest.mark.usefixtures("app_context")

TRIAL = {"exercise": "stock", "code": RIGHT, "check": "reads_the_stock"}
SLOW_BUT_RIGHT = RIGHT.replace("    return", "    sum(range(40_000_000))\n    return")


@pytest.fixture(autouse=True)
def order_does_not_depend_on_the_machines_speed(monkeypatch):
    now = utc_now()
    monkeypatch.setattr(turns, "utc_now", lambda: now)
    monkeypatch.setattr(jobs, "PICKUP_TIME", timedelta())


def add_job(user=None, kind=Kind.RUN):
    job_id = enqueue(db, kind, user and user.id)
    db.commit()
    return job_id


def claim(worker="a worker"):
    claimed = claim_next(db, worker, db.scalar(SERVED_VERSION) or "")
    db.commit()
    return claimed


def serve_next(cpu_seconds=0.1):
    if claimed := claim():
        finish(db, claimed, Verdict("passed", (), ()), "v1")
        charge(db, claimed.user_id, cpu_seconds)
        db.commit()
    return claimed and claimed.job_id


def make_slow():
    """Set the next job aside."""
    set_aside(db, claimed := claim())
    charge(db, claimed.user_id, 0.1)
    db.commit()


@on_both_databases
def test_workers_are_shared_by_cpu_time_and_not_by_the_number_of_jobs(make_user):
    heavy, light = make_user(), make_user()
    heavy_jobs = [add_job(heavy) for _ in range(2)]
    light_jobs = [add_job(light) for _ in range(5)]

    served = [serve_next(cpu_seconds=5)] + [serve_next(cpu_seconds=1.5) for _ in range(6)]

    assert served == [heavy_jobs[0], *light_jobs[:4], heavy_jobs[1], light_jobs[4]]


def test_a_run_waits_behind_a_submission_that_comes_just_after_it(api):
    run = add_job()
    submission = api.submit().json["id"]

    assert (claim().submission_id, claim().job_id) == (submission, run)


def test_a_stream_of_newcomers_starves_nobody(learner, make_user, monkeypatch):
    oldest = add_job(learner)
    make_slow()
    charge(db, learner.id, 10_000)
    db.commit()
    later = utc_now() + turns.MAX_DEBT + turns.SLOW_DELAY
    monkeypatch.setattr(turns, "utc_now", lambda: later)
    add_job(make_user())

    assert serve_next() == oldest


@on_both_databases
def test_all_of_a_slow_accounts_work_goes_behind_even_a_busy_account(make_user):
    flooder, busy = make_user(), make_user()
    flood = [add_job(flooder) for _ in range(2)]
    make_slow()
    flood.append(add_job(flooder))
    honest = add_job(busy)
    charge(db, busy.id, 10_000)

    assert list(iter(serve_next, None)) == [honest, *flood]
    assert not db.scalar(select(Job.is_slow).filter_by(id=add_job(flooder)))


@on_both_databases
def test_slow_jobs_make_way_for_a_new_one_but_the_oldest_runs_on(make_user):
    for _ in range(2):
        add_job(make_user())
        make_slow()
    older, newer = claim("first"), claim("second")
    assert not must_make_way(db, newer)

    add_job(make_user())
    assert (must_make_way(db, older), must_make_way(db, newer)) == (False, True)
    set_aside(db, newer)
    assert not must_make_way(db, older)


def test_endless_loops_of_new_accounts_are_set_aside_for_an_honest_submission(api, api_for, make_user, worker):
    for _ in range(3):
        api_for(make_user()).submit(ENDLESS)
    honest = api.submit().json["id"]

    for _ in range(4):
        worker.work_once()

    assert api.status(honest) == "passed"
    assert db.execute(select(Job.is_slow, Job.attempts)).all() == [(True, 0)] * 3
    assert db.scalar(select(LoggedError)) is None


def test_a_job_that_was_set_aside_gets_the_same_verdict(api, api_for, make_user, worker):
    interrupted = api.submit(SLOW_BUT_RIGHT).json["id"]
    api_for(make_user()).submit()
    worker.work_once()
    assert api.status(interrupted) == "queued"
    drain(worker)
    undisturbed = api.submit(SLOW_BUT_RIGHT).json["id"]
    worker.work_once()

    first, second = (api.get(f"submissions/{each}").json for each in (interrupted, undisturbed))
    assert (first["status"], first["checks"], first["history"]) == ("passed", second["checks"], second["history"])


def test_an_observer_that_has_set_its_job_aside_lets_no_verdict_out(app, make_user, monkeypatch):
    monkeypatch.setattr(job_observer, "INTERVAL_SECONDS", -1)
    for _ in range(2):
        add_job(make_user())
    observer = JobObserver(claim(), sessionmaker(app.extensions["engine"]), lambda job_id: None)
    with pytest.raises(SetAside):
        observer.cpu_used(1)
    claim("another worker")

    with pytest.raises(SetAside):
        observer.cpu_used(1)


@on_both_databases
def test_waiting_submissions_are_bounded_even_when_sent_at_once(api, api_for, make_user, worker):
    first = api.submit(key="first").json["id"]
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda _: api.submit(), range(33)))

    assert sorted(reply.status_code for reply in replies) == [202] * 29 + [429] * 4
    assert api.submit(key="first").json["id"] == first
    assert api_for(make_user()).submit().status_code == 202
    worker.work_once()
    assert api.submit().status_code == 202


def test_unfinished_runs_are_bounded_for_each_account_and_for_visitors_together(api, client, learner):
    for user in [learner] * quotas.MAX_UNFINISHED_RUNS + [None] * quotas.MAX_VISITORS_RUNS:
        add_job(user)

    own, visitors = api.post("runs", json=TRIAL), client.post("/api/runs", json={"lesson": "stock", "snippet": "1"})

    assert (own.status_code, own.headers["Retry-After"]) == (429, "2")
    assert (visitors.status_code, "visitors" in visitors.json["error"]) == (503, True)


@on_both_databases
def test_a_full_waiting_room_dismisses_slow_work_and_not_the_newcomer(app, make_user, monkeypatch):
    monkeypatch.setattr(waiting_room, "SEATS", 1)
    room, seated = waiting_room.WaitingRoom(), []
    slow = add_job(make_user())
    make_slow()
    honest = add_job(make_user())

    def wait_for_slow_job():
        with app.app_context():
            return room.wait(slow, 600, lambda: seated.append(True))

    with ThreadPoolExecutor() as pool:
        dismissed = pool.submit(wait_for_slow_job)
        assert wait_for(lambda: seated)
        assert room.wait(honest, 600, lambda: dismissed.done() or None)
    assert dismissed.result() is None


@on_both_databases
@pytest.mark.parametrize("limit", ["MAX_STORED_SUBMISSIONS", "MAX_STORED_MIB"])
def test_a_full_account_is_told_so_and_keeps_its_work(api, api_for, make_user, prompt_worker, monkeypatch, limit):
    monkeypatch.setattr(quotas, limit, 1)
    first = api.submit(key="first").json
    if limit == "MAX_STORED_MIB":
        assert api.submit().status_code == 200
        db.execute(update(Submission).filter_by(id=first["id"] + 1).values(code=Random(1).randbytes(1 << 20).hex()))
        db.commit()
    stored = db.scalar(select(func.count(Submission.id)))

    refused = api.submit()

    assert (refused.status_code, "your account is full" in refused.json["error"]) == (413, True)
    assert db.scalar(select(func.count(Submission.id))) == stored
    assert api.submit(key="first").json == first
    assert api_for(make_user()).submit().status_code == 200


@on_both_databases
def test_an_account_keeps_only_its_newest_logins(learner, make_user, token_for, monkeypatch):
    monkeypatch.setattr(tokens, "MAX_LOGINS", 2)
    logins = [token_for(user, Purpose.LOGIN) for user in (make_user(), learner, learner, learner)]

    assert [bool(tokens.live_token(Purpose.LOGIN, each)) for each in logins] == [True, False, True, True]
