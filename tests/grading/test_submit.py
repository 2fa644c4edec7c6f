"""`retrylab submit` and its client."""

from types import SimpleNamespace

import pytest
import requests
import responses

from course_app.grading import client
from course_app.grading.client import Client, RequestFailed
from tests.grading.queue.small_course import RIGHT, WRONG

URL = "http://127.0.0.1:1"
SUBMISSIONS = f"{URL}/api/submissions"


def test_submit_prints_the_verdict_and_exits_with_its_status(retrylab, live_server, token_for, learner, tmp_path):
    (right := tmp_path / "right.py").write_text(RIGHT, encoding="utf-8-sig", newline="\r\n")
    (wrong := tmp_path / "wrong.py").write_text(WRONG)
    token = token_for(learner)
    cases = [
        (token, "stock", right, 0, "2 of 2 checks passed"),
        (token, "stock", wrong, 1, "Read the stock from the reply."),
        (token, "other", right, 2, "no exercise 'other'"),
        (token, "stock", tmp_path / "absent.py", 2, "cannot be read"),
        ("revoked", "stock", right, 2, "token is unknown"),
        ("", "stock", right, 2, "Set RETRYLAB_TOKEN"),
    ]

    for token, exercise, file, code, words in cases:
        result = retrylab("submit", exercise, file, RETRYLAB_URL=live_server.url, RETRYLAB_TOKEN=token)
        assert (result.returncode, words in result.stdout + result.stderr) == (code, True), result


@pytest.fixture
def waits(monkeypatch):
    monkeypatch.setattr(client, "time", SimpleNamespace(sleep=(waits := []).append))
    return waits


def submit():
    return list(Client(URL, "token", lambda text: None).submit("stock", RIGHT))[-1]


@responses.activate
def test_the_client_retries_with_one_key_and_waits_as_it_is_asked(waits):
    responses.post(SUBMISSIONS, body=requests.ReadTimeout())
    responses.post(SUBMISSIONS, status=429, json={"error": "Slow down."}, headers={"Retry-After": "20"})
    responses.post(SUBMISSIONS, status=502, body="<html>", headers={"Retry-After": "soon"})
    responses.post(SUBMISSIONS, status=202, json={"id": 7, "status": "queued", "position": 40, "retry_after": 3})
    responses.get(f"{SUBMISSIONS}/7", json={"id": 7, "status": "passed"})

    assert submit()["status"] == "passed"
    assert len({call.request.headers["Idempotency-Key"] for call in responses.calls[:4]}) == 1
    assert all(
        low <= wait <= high for wait, (low, high) in zip(waits, [(0.5, 1), (21, 22), (2, 4), (3, 4)], strict=True)
    )


@pytest.mark.parametrize(
    ("reply", "attempts"),
    [
        ({"status": 503}, 5),
        ({"status": 503, "headers": {"Retry-After": "61"}}, 1),
        ({"status": 422}, 1),
        ({"status": 200, "body": "another site"}, 1),
    ],
)
@responses.activate
def test_the_client_gives_up_without_a_last_wait(waits, reply, attempts):
    responses.post(SUBMISSIONS, **reply)

    with pytest.raises(RequestFailed):
        submit()

    assert (len(responses.calls), len(waits)) == (attempts, attempts - 1)
