import json
import logging
from dataclasses import replace

import pytest
from prometheus_client.parser import text_string_to_metric_families

from course_app.accounts import links
from course_app.accounts.models import Purpose
from course_app.platform.logs import JsonFormatter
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
