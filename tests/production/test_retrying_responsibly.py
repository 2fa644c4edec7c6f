"""The answers and recipes of lessons 7 to 10 are safe under DNS, TLS and redirect faults that their tasks leave out."""

import asyncio
import inspect
import io
import re
import runpy
import shutil
import threading
from pathlib import Path

import httpx
import pytest
import requests

from graders import URL, bad_certificate, corrupt_record, dns_failure, redirect, reply, silence, stall_handshake
from graders.authoring.exercise import load_exercise

ROOT = Path(__file__).parents[2]
BODY = {"id": "pay_1", "size": 3}
# How to call each exercise's answer, given its global names.
CALLS = {
    "total-deadline": lambda names, url: names["fetch_json"](url, 60),
    "cancel-retries": lambda names, url: names["fetch_json"](url, threading.Event()),
    "cancel-retries, async": lambda names, url: names["fetch_json_async"](url),
    "idempotent-payment": lambda names, url: names["pay"](url, 500),
    "retry-an-upload": lambda names, url: names["upload"](url, io.BytesIO(b"tea")),
    "retry-budget": lambda names, url: names["Client"](5, 1).get(url),
    "configure-a-library": lambda names, url: names["send"]("POST", url),
}
WRITERS = ["idempotent-payment", "retry-an-upload", "configure-a-library"]
FAILS = pytest.raises((requests.RequestException, httpx.HTTPError, OSError))


def folder_of(exercise):
    return ROOT / "exercises" / exercise.partition(",")[0]


def right_answers(exercises, suffix="py"):
    """Learners see them all once they have passed."""
    return [
        (exercise, str(path.relative_to(folder_of(exercise))))
        for exercise in exercises
        for pattern in (f"solution.{suffix}", f"accepted/*.{suffix}")
        for path in sorted(folder_of(exercise).glob(pattern))
    ]


def load(exercise, file="solution.py"):
    return runpy.run_path(str(folder_of(exercise) / file))


def awaited(result):
    return asyncio.run(result) if inspect.iscoroutine(result) else result


def answer(exercise, file="solution.py", url=URL):
    return awaited(CALLS[exercise](load(exercise, file), url))


def success(request):
    return reply(201 if request.method == "POST" else 200, json=BODY)


@pytest.mark.parametrize(("exercise", "file"), right_answers(CALLS))
def test_a_wrong_url_or_a_bad_certificate_ends_the_call_at_once(fake_network, exercise, file):
    fake_network.serve(bad_certificate())
    with pytest.raises((ValueError, httpx.UnsupportedProtocol)):
        answer(exercise, file, "api.example.test/stock")
    with FAILS:
        answer(exercise, file)
    assert (len(fake_network.run.attempts), fake_network.run.elapsed) == (1, 0)


@pytest.mark.parametrize("exercise", [each for each in CALLS if each != "configure-a-library"])
@pytest.mark.parametrize("fault", [dns_failure(temporary=True), stall_handshake(), corrupt_record()])
def test_a_temporary_dns_or_tls_fault_is_retried(fake_network, exercise, fault):
    fake_network.serve([fault, success])
    assert answer(exercise) in (BODY, *BODY.values())


@pytest.mark.parametrize(("exercise", "file"), right_answers(CALLS))
def test_a_redirect_loop_is_not_retried(fake_network, exercise, file):
    fake_network.serve(redirect("/again"))
    with FAILS:
        answer(exercise, file)
    assert fake_network.run.elapsed == 0


@pytest.mark.parametrize(("exercise", "file"), right_answers(WRITERS))
def test_a_redirected_write_is_neither_followed_nor_taken_for_a_success(fake_network, exercise, file):
    statuses = (301, 302, 303, 307)
    moved = [reply(status, json=BODY, headers={"Location": "https://other.example.test/"}) for status in statuses]
    fake_network.serve({"api.example.test": moved, "other.example.test": success})
    for _ in statuses:
        with FAILS:
            answer(exercise, file)
    assert [attempt.host for attempt in fake_network.run.attempts] == ["api.example.test"] * len(statuses)


@pytest.mark.parametrize(("exercise", "file"), right_answers(["circuit-breaker"]))
def test_a_wrong_url_does_not_open_the_breaker(fake_network, exercise, file):
    fake_network.serve(success)
    breaker = load(exercise, file)["Breaker"](1, 30)
    with FAILS:
        awaited(breaker.get("api.example.test/stock"))
    assert awaited(breaker.get(URL)) == BODY


def recipe(marker):
    """The names that the snippet of lesson 10 with this text defines. It runs only up to its own request."""
    lesson = next((ROOT / "lessons").glob("*-libraries-in-production.md")).read_text()
    snippet = next(code for code in re.findall(r"^```python run.*?\n(.*?)^```", lesson, re.M | re.S) if marker in code)
    exec(re.split(r"^(?:start =|print\()", snippet, flags=re.M)[0], names := {})
    return names


@pytest.fixture(params=["lesson", "solution"])
def session(request):
    return (recipe("CarefulRetry") if request.param == "lesson" else load("configure-a-library"))["session"]


@pytest.mark.parametrize(("asked", "least"), [("1.5", 0), ("soon", 0), ("-1", 0), ("7", 7), ("60", 60)])
def test_careful_retry_ignores_junk_and_adds_jitter(fake_network, session, asked, least):
    fake_network.serve([reply(429, headers={"Retry-After": asked}), success])
    assert session.get(URL, timeout=5).ok
    assert least < fake_network.run.waits[0] <= least + 1


@pytest.mark.parametrize("asked", ["61", "86400", "Wed, 16 Jan 2030 12:00:00 GMT"])
def test_careful_retry_stops_at_once_when_asked_for_too_long(fake_network, session, asked):
    fake_network.serve([reply(503, headers={"Retry-After": asked}), success])
    assert (session.get(URL, timeout=5).status_code, fake_network.run.elapsed) == (503, 0)


def test_retry_sends_one_post_and_reports_read_timeouts_as_lesson_10_says(fake_network, session):
    fake_network.serve([corrupt_record(), silence()])
    with pytest.raises(requests.exceptions.SSLError):
        session.post(URL, timeout=5)
    assert len(fake_network.run.attempts) == 1
    with pytest.raises(requests.ConnectionError) as raised:
        session.get(URL, timeout=5)
    assert not isinstance(raised.value, requests.Timeout)


@pytest.mark.parametrize("marker", ["wait_random_exponential", "stamina.retry"])
def test_the_decorators_do_not_retry_a_bad_certificate(fake_network, marker):
    fake_network.serve(bad_certificate())
    with FAILS:
        recipe(marker)["fetch"](URL)
    assert len(fake_network.run.attempts) == 1


GO_CHECKS = """
from graders import *

def invoke(url):
    return {}

@check(cases=[
    case(server=bad_certificate(), calls=invoke(URL)),
    case(server=redirect("/again"), calls=invoke(URL)),
    case(server=[redirect("/receipt", 303), reply(201, json={{"id": "old"}})], calls=invoke(URL)),
    case(calls=invoke("api.example.test/stock")),
    case(calls=invoke("https:///stock")),
])
def stops_at_once(run):
    assert run.error and len(run.attempts) <= 1 and not run.elapsed, "It was retried."
    assert not run.error.is_a("ErrCircuitOpen"), "It opened the breaker."
"""
GO_CALLS = {
    "total-deadline": "call(url, 60)",
    "cancel-retries": "call(url)",
    "idempotent-payment": "call(url, 500)",
    "circuit-breaker": "[call(1, 30), *[method('get', url)] * (1 if url == URL else 2)]",
}


@pytest.mark.parametrize(("exercise", "file"), right_answers(GO_CALLS, "go"))
def test_go_answers_stop_at_permanent_faults_and_redirects(grader, tmp_path, exercise, file):
    folder = shutil.copytree(folder_of(exercise), tmp_path / exercise)
    (folder / "checks.py").write_text(GO_CHECKS.format(GO_CALLS[exercise]))
    verdict = grader.grade(load_exercise(folder), (folder / file).read_text(), language="go")
    assert verdict.status == "passed", verdict
