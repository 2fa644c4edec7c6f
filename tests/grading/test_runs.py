import pytest
from sqlalchemy import select

from course_app.grading.models import Submission
from course_app.grading.queue.models import Job
from course_app.platform.storage.database import db
from tests.fixtures.site import on_both_databases
from tests.grading.queue.small_course import RIGHT, WRONG

SNIPPET = {"lesson": "stock", "snippet": "1"}
TRIAL = {"exercise": "stock", "code": RIGHT, "check": "reads_the_stock"}

pytestmark = pytest.mark.usefixtures("app_context")


def output(reply):
    return "".join(each["text"] for each in reply.json["history"][0]["prints"])


@on_both_databases
def test_a_visitor_may_run_a_snippet_as_written(client, prompt_worker):
    assert output(client.post("/api/runs", json=SNIPPET)) == "503\n"


def test_running_ones_own_code_needs_an_account(client, api, prompt_worker):
    edited = SNIPPET | {"code": "print(6 * 7)"}

    assert [client.post("/api/runs", json=body).status_code for body in (edited, TRIAL)] == [401, 401]
    assert output(api.post("runs", json=edited)) == "42\n"


@on_both_databases
def test_a_trial_leaves_no_trace(api, prompt_worker):
    reply = api.post("runs", json=TRIAL).json

    assert (reply["status"], [check["name"] for check in reply["checks"]]) == ("passed", ["reads_the_stock"])
    assert (api.progress, db.scalar(select(Submission)), db.scalar(select(Job))) == ({}, None, None)


def test_a_trial_that_names_no_check_runs_the_visible_ones_alone(api, prompt_worker):
    reply = api.post("runs", json={"exercise": "stock", "code": WRONG})  # It fails only the hidden check.

    assert (reply.json["status"], "reads_another" in reply.text, api.progress) == ("passed", False, {})


def test_a_trial_plays_the_learners_faults(api, prompt_worker):
    reply = api.post("runs", json=TRIAL | {"faults": [{"kind": "reset"}]}).json

    assert [attempt["outcome"] for attempt in reply["history"][0]["attempts"]] == ["reset"]


def test_bad_runs_are_refused(api):
    refusals = [
        ({}, 400),
        (SNIPPET | {"lesson": "other"}, 404),
        (SNIPPET | {"snippet": "2"}, 404),
        (SNIPPET | {"code": "#" * 70_000}, 413),
        (TRIAL | {"exercise": "other"}, 404),
        (TRIAL | {"check": "reads_another"}, 404),  # hidden
        (TRIAL | {"check": None, "faults": [{"kind": "reset"}]}, 400),
        (TRIAL | {"faults": [{"kind": "meteor"}]}, 400),
        (TRIAL | {"faults": [{"kind": "reset"}] * 21}, 400),
    ]

    assert [(body, api.post("runs", json=body).status_code) for body, _ in refusals] == refusals


def test_a_run_that_no_worker_takes_is_withdrawn(api):
    reply = api.post("runs", json=TRIAL)

    assert (reply.status_code, reply.headers["Retry-After"]) == (503, "10")
    assert db.scalar(select(Job)) is None


def test_runs_are_rate_limited(api):
    assert [api.post("runs", json={}).status_code for _ in range(121)] == [400] * 120 + [429]
