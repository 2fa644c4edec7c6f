import json
import logging
import resource
from dataclasses import replace

import pytest
from prometheus_client.parser import text_string_to_metric_families

from course_app.accounts import links
from course_app.accounts.models import Purpose
from course_app.app import create_app
from course_app.operations.disk import has_room
from course_app.platform.logs import JsonFormatter
from course_app.platform.storage.database import current_engine, db
from tests.fixtures.site import PASSWORD, sign_in


@pytest.fixture
def settings(settings):
    return replace(settings, metrics_token="for-prometheus")


@pytest.fixture
def log(caplog, monkeypatch):
    caplog.set_level(logging.INFO, "course_app")
    monkeypatch.setattr(caplog.handler, "formatter", JsonFormatter())  # Every test shares this handler.
    return caplog


def test_metrics_count_requests_and_show_the_queue(client):
    assert client.get("/healthz").json == {"status": "ok"}
    text = client.get("/metrics", headers={"Authorization": "Bearer for-prometheus"}).text
    samples = {sample.name: sample for family in text_string_to_metric_families(text) for sample in family.samples}
    assert samples["retrylab_request_seconds_count"][1:3] == ({"endpoint": "operations.healthz", "status": "200"}, 1)
    assert (samples["retrylab_database_up"].value, samples["retrylab_queue_waiting"].value) == (1, 0)


def test_the_health_check_fails_while_sqlite_cannot_grow(live_server):
    pid, limit = live_server.process.pid, resource.RLIMIT_FSIZE
    with live_server.client() as client:
        before = resource.prlimit(pid, limit, (live_server.settings.data.joinpath("retrylab.db").stat().st_size, -1))
        full = client.get("/healthz")
        resource.prlimit(pid, limit, before)
        assert (full.status_code, client.get("/healthz").status_code) == (503, 200)
        assert "disk is full" in full.text


@pytest.mark.parametrize("option", ["temp_file_limit%3D100", "default_transaction_read_only%3Don"])
def test_a_postgresql_that_cannot_write_has_no_room(settings, postgres_url, option):
    for url, expected in {postgres_url: True, f"{postgres_url}?options=-c%20{option}": False}.items():
        with create_app(replace(settings, database_url=url)).app_context():
            assert has_room() is expected
            db.close()
            current_engine().dispose()


def test_metrics_are_private(app, client, client_for, instructor, settings):
    assert client.get("/metrics").status_code == client_for(instructor).get("/metrics").status_code == 404
    assert client.get("/metrics", headers={"Authorization": "Bearer gu\xe9ss"}).status_code == 404
    app.extensions["settings"] = replace(settings, metrics_token=None)
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404


def test_a_request_is_logged_as_json_by_its_route(client_for, learner, log):
    client_for(learner).get("/account?q=private")
    entry = json.loads(log.text.splitlines()[-1])
    assert entry.items() >= {"event": "request", "route": "/account", "status": 200, "user": learner.id}.items()
    assert "private" not in log.text


def test_no_secret_reaches_the_log_even_in_a_crash(app, client, learner, token_for, log, monkeypatch):
    def crash(secret, user, password):
        raise ValueError(secret, password)

    app.testing = False
    link, token = token_for(learner, Purpose.PASSWORD), token_for(learner)
    monkeypatch.setattr(links, "redeem_password_link", crash)
    sign_in(client, learner.email)
    client.get("/api/login", headers={"Authorization": f"Bearer {token}"})
    client.get(f"/password/{link}/mistyped")
    reply = client.post(f"/password/{link}", data={"password": PASSWORD})
    assert reply.status_code == 500
    assert "builtins.ValueError" in log.text
    assert "in crash" in log.text
    for secret in (link, token, PASSWORD, learner.email):
        assert secret not in log.text + reply.text
