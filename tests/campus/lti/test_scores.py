import itertools
from datetime import UTC, datetime, timedelta

import pytest

from course_app.campus.lti import calls
from course_app.grading.queue.worker import Worker
from course_app.platform.storage.database import utc_now
from tests.campus.lti.campus import on_postgresql
from tests.classes.school import words
from tests.grading.queue.fixtures import drain


@pytest.fixture
def linked(campus):
    """A class whose one assignment is the LMS's link 0."""
    linked = campus.open_class()
    linked.assignment = linked.assign("2099-01-01", late_penalty=50)
    campus.link(assignment=linked.assignment)
    return linked


@pytest.fixture
def ada(campus, linked):
    ada = campus.user("ada", 0)
    assert campus.deliver() == []
    return ada


def override(linked, points):
    path = f"/students/{linked.students()[0].id}/overrides/{linked.assignment}"
    assert linked.post(path, points=points, reason="Seen in person").status_code == 200
    return path


@on_postgresql
def test_every_change_of_a_grade_arrives_even_within_one_second(campus, linked, ada, submit, settings, grader):
    def held():
        assert campus.deliver() == []
        return [(score["scoreGiven"], score["scoreMaximum"]) for score in campus.lms.scores.values()]

    def change(**rules):
        form = {"name": "Week 1", "due": "2020-01-01", "late_penalty": 50, "exercises": "fetch"}
        linked.post(f"/assignments/{linked.assignment}", **form | rules)

    assert held() == []
    submit(ada)
    assert held() == [(10, 10)]
    change()
    assert held() == [(5, 10)]
    path = override(linked, 7)
    assert held() == [(7, 10)]
    linked.post(f"{path}/delete")
    change(exercises=["fetch", "again"])
    assert held() == [(5, 20)]
    ada.browser.post(f"{linked.path}/leave")
    assert held() == [(5, 20)]
    campus.launch("ada")
    linked.post("/regrades", exercise="fetch")  # The stored code is only `pass`.
    drain(Worker(settings, grader))
    linked.post("/regrades/1/apply")
    assert held() == [(0, 20)]


def test_a_score_outlasts_each_fault_and_the_instructor_sees_why_it_waits(campus, linked, ada, submit):
    lms = campus.lms
    submit(ada)
    lms.stop()
    campus.deliver()
    assert "Ada Week 1 10 / 10 Waiting The LMS could not be reached" in words(linked.get("/lms"))
    lms.start()
    for place, reply, reason in [
        ("token", ({"error": "invalid_client"}, 400), "gave this site no access"),
        ("token", ("<h1>Maintenance</h1>", 200), "could not be read"),
        ("scores", ("", 401), "does not allow"),
        ("scores", ("", 502), "error of its own"),
        ("scores", ("", 403, {"X-Rate-Limit-Remaining": "0.0"}), "fewer requests"),
        ("scores", ("", 429, {"Retry-After": "600"}), "fewer requests"),
    ]:
        lms.faults[place].append(reply)
        (message,) = campus.deliver()
        assert not message.is_refused and reason in words(linked.get("/lms"))
    assert message.pause_until > utc_now() + timedelta(seconds=500)

    lms.faults["scores"].append(({"error": "<b>This assignment is still unpublished</b>"}, 422))
    assert [each.is_refused for each in campus.deliver(2)] == [True]
    assert "&lt;b&gt;This assignment is still unpublished" in linked.get("/lms").text
    linked.post("/lms/1/retry")
    assert (campus.deliver(), lms.points()) == ([], {"ada": 10})


def test_an_old_score_never_overwrites_a_newer_one(campus, linked, ada, monkeypatch):
    lms, late = campus.lms, []

    def too_slow(*request, **options):
        late.append(lambda: send(*request, **options))
        raise calls.httpx.ReadTimeout("")

    override(linked, 1)
    campus.deliver()
    override(linked, 3)
    send = calls._client().request
    with monkeypatch.context() as patch:
        patch.setattr(calls._client(), "stream", too_slow)
        assert [each.reason for each in campus.deliver()] == ["slow"]
    override(linked, 8)
    lms.after_score = lambda: ("", 504)  # The LMS takes the score, but its reply is lost.
    assert len(campus.deliver()) == 1
    lms.after_score = lambda: None
    assert (campus.deliver(), late[0]().status_code, lms.points()) == ([], 409, {"ada": 8})

    override(linked, 9)
    lms.scores[0, "ada"] |= {"scoreGiven": 2, "timestamp": datetime(2099, 1, 1, tzinfo=UTC).isoformat()}
    assert ([each.is_refused for each in campus.deliver()], lms.points()) == ([True], {"ada": 2})
    assert "holds a newer score" in words(linked.get("/lms"))


def test_a_column_is_found_or_added_and_gets_the_scores_from_before(campus, linked, submit):
    lms, ada = campus.lms, campus.user("ada")
    submit(ada)
    submit(ada, "again")
    assert (campus.deliver(2), lms.points(0)) == ([], {"ada": 10})

    campus.link(assignment=linked.assign("2099-01-01", ["again"], "Week 2"))
    del lms.columns[1], lms.links[1]["column"]  # This LMS made no column for the link.
    assert ([each.reason for each in campus.deliver()], len(lms.columns)) == (["no column"], 1)
    campus.launch("ada", 1)
    assert (campus.deliver(2), lms.points(1), len(lms.columns)) == ([], {"ada": 10}, 2)


def test_500_scores_reach_a_platform_that_fails_now_and_then(campus, linked):
    lms = campus.lms
    for number in range(499):
        lms.add(f"s{number}")
    assert campus.deliver() == []
    expected = campus.give_everyone_points(linked, linked.assignment)
    assert "This list shows 200 of 500" in words(linked.get("/lms"))
    lms.faults["scores"].extend([*[None] * 20, ("", 503), ("", 500)] * 10 + [("", 429), ("", 401)])
    replies = itertools.count()
    lms.after_score = lambda: ("", 504) if next(replies) in (7, 300) else None
    assert campus.deliver(rounds=5) == []
    assert lms.points() == expected and len(expected) == 500
