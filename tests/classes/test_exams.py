import threading
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest

from course_app.grading.queue.worker import Worker
from course_app.grading.verdicts import record_verdict
from course_app.platform.storage.database import db
from graders.model.defects import GaveUp
from graders.model.verdict import Verdict
from tests.classes.school import new_york, words
from tests.fixtures.site import on_both_databases
from tests.grading.queue.fixtures import drain
from tests.workbench.small_course import HASTY


@pytest.fixture
def hand_in(client_for, learner):
    def hand_in(key=None):
        headers = {"Idempotency-Key": key or uuid4().hex}
        return client_for(learner).post("/api/submissions", json={"exercise": "fetch", "code": ""}, headers=headers)

    return hand_in


def test_a_closed_assignment_takes_nothing_but_from_someone_with_an_exception(taught, learner, hand_in):
    page, exam = taught.enrol(learner), taught.assign("2020-03-01", closes="2020-03-02")
    assert (hand_in().status_code, "closed Mon 2 Mar 2020" in hand_in().json["error"]) == (403, True)
    taught.post(f"{page}/allowances/{exam}", closes="2199-01-01")
    assert hand_in().status_code == 202
    taught.post(f"{page}/allowances/{exam}")
    assert hand_in().status_code == 403
    taught.post(f"{page}/extensions/{exam}", until="2199-01-01")
    assert hand_in().status_code == 202


def test_an_error_costs_no_attempt_even_once_it_is_graded_after_all(app_context, taught, learner, hand_in):
    page, exam = taught.enrol(learner), taught.assign("2199-03-01", attempts=1)
    first = hand_in("first").json["id"]
    assert (hand_in().status_code, hand_in("first").json["id"]) == (403, first)
    record_verdict(db, first, Verdict.not_judged(GaveUp(5)), "")
    db.commit()
    second = hand_in().json["id"]
    record_verdict(db, first, Verdict("failed", (), ()), "")
    record_verdict(db, second, Verdict("passed", (), ()), "")
    db.commit()
    assert (taught.points(), hand_in().status_code) == ([10], 403)
    taught.post(f"{page}/allowances/{exam}", extra_attempts=1)
    assert [hand_in().status_code for _ in range(2)] == [202, 403]


@on_both_databases
def test_submissions_at_once_cannot_all_take_the_last_attempt(app, taught, learner, token_for):
    taught.enrol(learner)
    taught.assign("2199-03-01", attempts=2)
    token, together = token_for(learner), threading.Barrier(6, timeout=60)

    def send(key):
        headers = {"Authorization": f"Bearer {token}", "Idempotency-Key": str(key)}
        together.wait()
        reply = app.test_client().post(
            "/api/submissions", json={"exercise": "fetch", "code": ""}, headers=headers, csrf=False
        )
        return reply.status_code

    with ThreadPoolExecutor(6) as pool:
        assert sorted(pool.map(send, range(6))) == [202, 202, 403, 403, 403, 403]


def test_leaving_the_class_gains_no_attempt_and_sheds_no_override(client_for, taught, learner, submit):
    page = taught.enrol(learner)
    taught.assign("2199-03-01", attempts=1)
    taught.post(f"{page}/overrides/{taught.assign('2199-03-01', ['wait'], 'Week 2')}", points=0, reason="Copied")
    submit(learner, failing=["secret_check"])
    client_for(learner).post(f"/classes/{taught.id}/leave")
    submit(learner)
    submit(learner, "wait")
    taught.enrol(learner)
    assert (taught.points(), taught.points("Week 2")) == ([6.67], [0])


def test_solutions_wait_for_the_last_extension_in_the_class(client_for, taught, learner, make_user, submit):
    def status():
        return client_for(learner).get("/api/exercises/fetch/solutions").status_code

    taught.enrol(learner)
    other, week = taught.enrol(make_user()), taught.assign("2020-03-01")
    submit(learner, at=new_york("2020-02-01"))
    assert status() == 200
    taught.post(f"{other}/extensions/{week}", until="2199-01-01")
    assert status() == 403
    taught.post(f"{other}/extensions/{week}/delete")
    form = {"name": "Week 1", "due": "2020-03-01", "closes": "2199-01-01", "exercises": "fetch"}
    taught.post(f"/assignments/{week}", **form)
    assert status() == 403
    taught.post(f"/assignments/{week}", **form, early_solutions="on")
    assert status() == 200


def test_an_assignment_turns_off_hints_and_the_tutor_for_its_class_alone(
    client, client_for, settings, grader, taught, learner
):
    taught.enrol(learner)
    taught.assign("2199-03-01", no_hints="on", no_tutor="on")
    student = client_for(learner)
    for reader, exercise, is_helped in ((student, "fetch", False), (student, "wait", True), (client, "fetch", True)):
        assert ("Loop over the attempts" in words(reader.get(f"/exercises/{exercise}"))) == is_helped
        assert reader.get(f"/api/tutor/{exercise}").status_code == (200 if is_helped else 403)
    for exercise in ("fetch", "wait"):
        sent = student.post(
            "/api/submissions", json={"exercise": exercise, "code": HASTY}, headers={"Idempotency-Key": exercise}
        )
        drain(Worker(settings, grader))
        assert ("diagnosis" in student.get(sent.location).text) == (exercise == "wait")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"opens": "2027-11-14"}, "cannot open after"),
        ({"closes": "2027-11-12"}, "cannot close before"),
        ({"attempts": "0"}, "whole number from 1"),
        ({"late_penalty": "101"}, "from 0 to 100"),
        ({"exercises:wait": "nan"}, "not a number"),
    ],
)
def test_impossible_rules_are_refused(taught, change, cause):
    page = taught.post("/assignments/new", **{"name": "Week 2", "due": "2027-11-13", "exercises": "wait"} | change)
    assert (page.status_code, cause in words(page)) == (422, True)
