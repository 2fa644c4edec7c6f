"""The answers and claims of lessons 1 to 6, against DNS, TLS and redirect faults that their tasks leave out."""

import asyncio
import inspect
import runpy
import shutil
import socket
import time
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
import requests

from course_app.platform.settings import BUNDLED_COURSE
from graders.authoring.exercise import load_exercise
from graders.judge.live import LOOPBACK
from graders.toolchain import runnable_languages
from tests.graders.test_differential_network import live

# The entry point of each exercise, and its arguments after the URL.
RETRYING = {
    "first-retry": ("fetch",),
    "backoff": ("fetch", 3, 1, 30),
    "jitter": ("fetch",),
    "resilient-fetch": ("fetch_json",),
}
POSTING = {"set-a-timeout": ("place_order", "tea"), "send-headers": ("create_note", "s3cret", "Buy tea")}
CALLS = RETRYING | POSTING


def answers(exercises, extension):
    folders = [BUNDLED_COURSE / "exercises" / name for name in exercises]
    return [
        pytest.param(folder, path, id=f"{folder.name}/{path.name}")
        for folder in folders
        for path in [folder / f"solution.{extension}", *sorted(folder.glob(f"accepted/*.{extension}"))]
    ]


def outcome(folder, path, url):
    """What a Python answer returns or raises."""
    name, *arguments = CALLS[folder.name]
    function = runpy.run_path(str(path))[name]
    try:
        result = function(url, *arguments)
        return asyncio.run(result) if inspect.iscoroutine(result) else result
    except Exception as error:
        return error


@pytest.fixture
def network(monkeypatch):
    """Serves scenarios on real ports with real TLS. No name server is asked, and waits are only recorded."""
    resolve, waits = socket.getaddrinfo, []

    def resolve_numbers(host, port, family=0, type=0, proto=0, flags=0):
        return resolve(host, port, family, type, proto, flags | socket.AI_NUMERICHOST)

    async def sleep(seconds):
        waits.append(seconds)

    monkeypatch.setattr(socket, "getaddrinfo", resolve_numbers)
    monkeypatch.setattr(time, "sleep", waits.append)
    monkeypatch.setattr(asyncio, "sleep", sleep)
    monkeypatch.setenv("no_proxy", "*")
    with ExitStack() as servers:

        def serve(scenario):
            server, authority = servers.enter_context(live(scenario))
            for variable in ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"):
                monkeypatch.setenv(variable, authority)
            return f"https://{LOOPBACK}:{server.port}/", server.fake.attempts

        yield SimpleNamespace(serve=serve, waits=waits)


@pytest.mark.parametrize(("folder", "path"), answers(RETRYING, "py"))
def test_a_permanent_fault_is_not_retried(network, folder, path):
    assert isinstance(outcome(folder, path, "shop.test/stock"), Exception)
    for fault in ("bad_certificate()", "redirect('/')"):
        url, attempts = network.serve(fault)
        assert isinstance(outcome(folder, path, url), Exception)
        assert attempts
    assert not network.waits


@pytest.mark.parametrize(("folder", "path"), answers(RETRYING, "py"))
def test_a_failed_lookup_is_retried_a_few_times(network, folder, path):
    assert isinstance(outcome(folder, path, "http://shop.test/stock"), Exception)
    assert 2 <= len(network.waits) <= 7


@pytest.mark.parametrize(("folder", "path"), answers(POSTING, "py"))
def test_a_post_is_sent_once_and_a_redirect_is_not_a_success(network, folder, path):
    for fault in ("redirect('/', 302)", "redirect('/', 303)", "redirect('/', 307)", "corrupt_record()"):
        url, attempts = network.serve(f"[{fault}, reply(201, headers={{'Location': '/7'}})]")
        result = outcome(folder, path, url)
        assert result == "unknown" or isinstance(result, Exception)
        assert [attempt.method for attempt in attempts] == ["POST"]


GO_RETRYING = """
@check(cases=[
    case(server=bad_certificate(), calls=call(URL, *ARGUMENTS)),
    case(server=redirect(URL), calls=call(URL, *ARGUMENTS)),
    case(server=reply(), calls=call("shop.test/stock", *ARGUMENTS)),
])
def stops_at_once(run):
    assert run.error and run.elapsed == 0

@check(cases=[
    case(server=[fault, reply(json=3)], calls=call(URL, *ARGUMENTS))
    for fault in (dns_failure(temporary=True), stall_handshake(), corrupt_record())
])
def retries(run):
    rules.returns(run, 3)
"""
GO_POSTING = """
@check(cases=[
    case(server=[fault, stall_connect()], calls=call(URL, *ARGUMENTS))
    for fault in (redirect("/", 302), redirect("/", 303), redirect("/", 307), corrupt_record())
])
def posts_once(run):
    assert len(run.attempts) == 1 and (run.error or run.result == "unknown")
"""


@pytest.mark.skipif("go" not in runnable_languages(), reason="Go is not installed")
@pytest.mark.parametrize(("folder", "path"), answers(CALLS, "go"))
def test_go_answers_are_as_safe(grader, tmp_path, folder, path):
    for starter in folder.glob("starter.*"):
        shutil.copy(starter, tmp_path)
    checks = GO_RETRYING if folder.name in RETRYING else GO_POSTING
    (tmp_path / "checks.py").write_text(f"from graders import *\nARGUMENTS = {CALLS[folder.name][1:]}\n{checks}")
    verdict = grader.grade(load_exercise(tmp_path), path.read_text(), language="go")
    assert verdict.status == "passed", verdict.checks


def test_a_stalled_handshake_is_a_read_timeout_after_the_connect_timeout(network):
    url, _ = network.serve("stall_handshake()")
    with pytest.raises(requests.ReadTimeout, match=r"timeout=0\.3"):
        requests.get(url, timeout=(0.3, 20))


def test_damaged_data_is_an_ssl_error_and_a_connection_error(network):
    url, _ = network.serve("corrupt_record()")
    with pytest.raises(requests.exceptions.SSLError) as raised:
        requests.get(url, timeout=20)
    assert isinstance(raised.value, requests.ConnectionError)


def test_a_redirect_to_another_host_loses_the_body_and_authorization_but_keeps_other_headers(network):
    elsewhere, attempts = network.serve("reply()")
    url, _ = network.serve(f"redirect({elsewhere.replace('https', 'http')!r})")
    requests.post(url, json={}, headers={"Authorization": "Bearer a", "X-API-Key": "b"}, timeout=20)
    (arrived,) = attempts
    assert (arrived.method, arrived.body, arrived.headers.get("X-API-Key")) == ("GET", b"", "b")
    assert "Authorization" not in arrived.headers
