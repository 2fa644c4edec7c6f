"""The table of the lesson "Below HTTP", and the answers to its exercises, on real sockets with real TLS."""

import asyncio
import runpy
from contextlib import closing

import httpx
import pytest
import requests

from course_app.platform.settings import BUNDLED_COURSE
from graders import bad_certificate, corrupt_record, hang_up, redirect, refuse, reply, reset, silence, stall_handshake

NO_SUCH_NAME = "https://missing.example.test"
FAIL_OVER = ["fail-over/solution.py", "fail-over/accepted/with_requests.py"]
HEDGE = ["hedge-a-request/solution.py", "hedge-a-request/accepted/with_a_queue.py"]


def load(answer):
    return runpy.run_path(str(BUNDLED_COURSE / "exercises" / answer))


def close_after(client):
    return closing(getattr(client, "http", None) or client.session)


@pytest.mark.parametrize(
    ("fault", "is_sent", "from_httpx", "from_requests"),
    [
        (refuse(), False, httpx.ConnectError, requests.ConnectionError),
        (bad_certificate(), False, httpx.ConnectError, requests.exceptions.SSLError),
        (stall_handshake(), False, httpx.ConnectTimeout, requests.ReadTimeout),
        (hang_up(), True, httpx.RemoteProtocolError, requests.ConnectionError),
        (corrupt_record(), True, httpx.ReadError, requests.exceptions.SSLError),
    ],
)
def test_each_fault_raises_what_the_lesson_says(serve, fault, is_sent, from_httpx, from_requests):
    [url], attempts = serve(fault)
    for library, expected in ((httpx, from_httpx), (requests, from_requests)):
        with pytest.raises(expected) as raised:
            library.post(url, timeout=0.3 if fault == stall_handshake() else 10)
        assert raised.type is expected
    assert any(attempt.method for attempt in attempts) == is_sent


@pytest.mark.parametrize("answer", FAIL_OVER)
def test_a_post_that_was_not_sent_goes_to_the_next_server(serve, answer):
    urls, attempts = serve(refuse(), bad_certificate(), reply(201, json="created"))
    client = load(answer)["Client"]([NO_SUCH_NAME, *urls])
    with close_after(client):
        assert client.post("/orders", {}) == "created"
    assert [attempt.host for attempt in attempts if attempt.method] == ["host2"]


@pytest.mark.parametrize("answer", FAIL_OVER)
@pytest.mark.parametrize(
    ("step", "error"),
    [(corrupt_record(), "OutcomeUnknown"), (reset(), "OutcomeUnknown"), (redirect(NO_SUCH_NAME, 303), "HTTP")],
)
def test_a_post_that_was_sent_goes_nowhere_else(serve, answer, step, error):
    urls, attempts = serve(step, reply(201, json="created"))
    client = load(answer)["Client"](urls)
    with close_after(client), pytest.raises(Exception, match=r"orders") as raised:
        client.post("/orders", {})
    assert raised.typename.startswith(error)
    assert [attempt.host for attempt in attempts] == ["host0"]


@pytest.mark.parametrize("answer", HEDGE)
def test_a_hedge_gets_past_dns_and_tls_faults(serve, answer):
    urls, _ = serve(bad_certificate(), corrupt_record(), stall_handshake(), silence(), reply(json=3))
    assert asyncio.run(load(answer)["fetch_json"]([NO_SUCH_NAME, *urls], 0.1)) == 3
