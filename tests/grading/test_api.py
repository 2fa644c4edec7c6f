import random
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from sqlalchemy import event, func, select

from course_app.grading import replies, write_lock
from course_app.grading.models import Submission
from course_app.grading.queue.models import Job
from course_app.grading.replies import poll_seconds
from course_app.platform.storage import database
from course_app.platform.storage.database import db
from graders.model.source import MAX_SOURCE_BYTES
from tests.fixtures.site import on_both_databases
from tests.grading.queue.fixtures import drain
from tests.grading.queue.small_course import RIGHT, WRONG

pytestmark = pytest.mark.usefixtures("app_context")


def stored(table=Submission):
    return db.scalar(select(func.count()).select_from(table))


@on_both_databases
def test_a_prompt_verdict_comes_with_the_reply(api, prompt_worker):
    reply = api.submit(RIGHT)

    assert reply.status_code == 200
    assert reply.json.items() >= {"exercise": "stock", "code": RIGHT, "status": "passed", "score": 1}.items()
    assert [check["passed"] for check in reply.json["checks"]] == [True, True]
    assert api.get(f"submissions/{reply.json['id']}").json == reply.json
    assert api.progress == {"stock": "passed"}


@on_both_databases
def test_a_submission_that_must_wait_is_acknowledged_with_its_place(api, worker):
    first, second = api.submit(), api.submit()

    assert (second.status_code, second.headers["Retry-After"]) == (202, "1")
    assert second.location == f"/api/submissions/{second.json['id']}"
    assert [(reply.json["status"], reply.json["position"]) for reply in (first, second)] == [
        ("queued", 0),
        ("queued", 1),
    ]
    assert api.progress == {}
    drain(worker)
    assert api.status(second.json["id"]) == "passed"


def test_a_hidden_check_shows_only_its_name_result_and_message(api, prompt_worker):
    reply = api.submit(RIGHT.replace("return", "return 3 + 0 *"))

    assert reply.json["checks"][1]["message"] == "Read the stock from the reply."
    assert [timeline["check"] for timeline in reply.json["history"]] == ["reads_the_stock"]
    assert "4711" not in str(reply.json["checks"] + reply.json["history"])


@on_both_databases
def test_a_repeated_request_gives_the_same_submission(api, prompt_worker):
    first = api.submit(key="one")

    assert api.submit(key="one").json == api.submit(key='"one"').json == first.json
    assert api.submit(WRONG, key="one").status_code == 422
    assert stored() == 1


@on_both_databases
def test_one_request_sent_many_times_at_once_is_stored_once(api):
    start = Barrier(6)

    def send(_):
        start.wait()
        return api.submit(key="same")

    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(send, range(6)))

    assert {(reply.status_code, reply.json["id"]) for reply in answers} == {(202, db.scalar(select(Submission.id)))}
    assert (stored(), stored(Job)) == (1, 1)


def test_learners_share_neither_keys_nor_work(api, api_for, make_user, prompt_worker):
    other = api_for(make_user())
    mine = api.submit(key="one").json["id"]

    assert other.get(f"submissions/{mine}").status_code == 404
    assert other.get("submissions?exercise=stock").json["submissions"] == []
    assert other.progress == {}
    assert other.submit(WRONG, key="one").json["id"] != mine


def test_a_visitor_is_asked_to_sign_in(client):
    assert client.post("/api/submissions", json={"exercise": "stock", "code": RIGHT}).status_code == 401
    assert {client.get(f"/api/{path}").status_code for path in ("progress", "submissions", "submissions/1")} == {401}


@on_both_databases
def test_bad_requests_get_a_clear_refusal_and_store_nothing(api):
    good = {"exercise": "stock", "code": RIGHT}
    refusals = [
        (api.post("submissions", json=good), 400, "Idempotency-Key"),
        (api.post("submissions", "", json=good), 400, "Idempotency-Key"),
        (api.post("submissions", "k" * 256, json=good), 400, "255"),
        (api.post("submissions", "é", json=good), 400, "ASCII"),
        (api.post("submissions", "k", data="{"), 400, "JSON"),
        (api.post("submissions", "k", data=b'{"exercise": "stock", "code": "\xff"}'), 400, "JSON"),
        (api.post("submissions", "k", data=r'{"exercise": "stock", "code": "# \ud800 \n"}'), 400, "JSON"),
        (api.post("submissions", "k", json=[]), 400, "object"),
        (api.post("submissions", "k", json={"exercise": "stock"}), 400, "code"),
        (api.submit(3), 400, "code"),
        (api.submit(exercise="../stock\0"), 404, "no exercise"),
        (api.submit("é" * (MAX_SOURCE_BYTES // 2 + 1)), 413, "64 KiB"),
        (api.submit("#" * 20_000_000), 413, "too large"),
        (api.get(f"submissions/{10**30}"), 404, "nothing"),
        (api.get("submissions/7"), 404, "no such submission"),
        (api.get("submissions?exercise=%00"), 404, "no exercise"),
        (api.get(f"submissions?before={10**30}"), 400, "before"),
    ]

    for reply, status, words in refusals:
        assert (reply.status_code, words in reply.json["error"]) == (status, True), reply.json
    assert stored() == 0


def test_code_of_exactly_the_limit_is_graded(api, prompt_worker):
    assert api.submit(RIGHT.ljust(MAX_SOURCE_BYTES, "#")).json["status"] == "passed"


@on_both_databases
def test_control_characters_and_broken_unicode_are_stored(api, prompt_worker):
    with_nul = api.submit(RIGHT + "# \0 \U0001f600").json
    noisy = api.submit('def stock(url):\n    print("a\\0\\x1b\\ud800")\n    raise OSError("b\\0\\udfff")\n').json

    assert (with_nul["code"], with_nul["status"]) == (RIGHT + "# \0 \U0001f600", "failed")
    assert noisy["status"] == "failed"
    printed = "".join(each["text"] for each in noisy["history"][0]["prints"])
    assert printed.startswith("a") and printed.strip().isprintable() and len(printed) > len("a\n")


def test_a_flood_is_refused_but_repeats_and_other_learners_are_not(api, api_for, make_user, prompt_worker):
    flood = [api.submit(WRONG, key=str(number)) for number in range(61)]

    assert [reply.status_code for reply in flood] == [200] * 60 + [429]
    assert 1 <= int(flood[-1].headers["Retry-After"]) <= 61
    assert api.submit(WRONG, key="0").json["id"] == flood[0].json["id"]
    assert api_for(make_user()).submit().status_code == 200


@on_both_databases
def test_submissions_are_listed_newest_first_a_page_at_a_time(api, monkeypatch):
    monkeypatch.setattr(replies, "PAGE_SIZE", 2)
    ids = [api.submit().json["id"] for _ in range(3)]

    first = api.get("submissions?exercise=stock").json
    second = api.get(f"submissions?exercise=stock&before={first['next']}").json

    assert [each["id"] for each in first["submissions"] + second["submissions"]] == ids[::-1]
    assert second["next"] is None


class TestDatabaseTrouble:
    @pytest.fixture
    def settings(self, settings, monkeypatch):
        monkeypatch.setattr(database, "LOCK_WAIT_SECONDS", 0.05)
        monkeypatch.setattr(write_lock, "LOCK_WAIT_SECONDS", 0.05)
        return settings

    def test_a_locked_database_acknowledges_nothing(self, api, settings):
        api.submit()
        other = sqlite3.connect(settings.data / "retrylab.db")
        other.execute("BEGIN IMMEDIATE")
        refused = api.submit(key="one")
        other.close()

        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "2")
        assert stored() == 1
        assert api.submit(key="one").status_code == 202

    def test_a_request_does_not_wait_for_ever_behind_a_stuck_writer(self, api):
        with write_lock.write_lock.held():
            refused = api.submit()

        assert (refused.status_code, refused.headers["Retry-After"], stored()) == (503, "2", 0)

    def test_a_full_database_acknowledges_nothing(self, api, app):
        def leave_no_room(connection, *_):
            connection.execute("PRAGMA max_page_count = 1")  # SQLite takes this as the present size.

        event.listen(app.extensions["engine"], "checkout", leave_no_room)
        refused = api.submit(random.Random(1).randbytes(24_000).hex())

        assert (refused.status_code, "full" in refused.json["error"]) == (503, True)
        assert (stored(), stored(Job)) == (0, 0)


@pytest.mark.parametrize(
    ("ahead", "waited", "seconds"), [(80, 0, 1), (80, 9, 3), (80, 60, 9), (0, 60, 1), (500, 99, 15)]
)
def test_near_the_front_only_a_long_wait_makes_a_client_ask_less_often(ahead, waited, seconds):
    assert poll_seconds(ahead, waited) == seconds


def test_a_class_that_submits_at_once_asks_little_more_often_than_the_front_of_the_queue():
    def questions_a_second(learners):
        return sum(1 / poll_seconds(ahead, waited=0) for ahead in range(learners))

    assert questions_a_second(500) < 1.5 * questions_a_second(100)
