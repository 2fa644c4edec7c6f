"""A database that is locked, full, paused or gone gets a clear 503, and the site recovers by itself."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import replace

import pytest
from sqlalchemy import event, text

from course_app.app import create_app
from course_app.platform.storage import database
from course_app.platform.storage.database import current_engine, db
from tests.fixtures.rows import every_row
from tests.fixtures.services import PgBouncer
from tests.fixtures.site import on_both_databases, who_is

pytestmark = pytest.mark.usefixtures("app_context")


@pytest.fixture
def settings(settings, monkeypatch):
    monkeypatch.setattr(database, "LOCK_WAIT_SECONDS", 1)
    return settings


def sign_up(client, number=0):
    return client.post("/sign-up", data={"email": f"{number}@example.test", "name": "N" * 100, "password": "x" * 8})


def assert_outage(reply):
    assert reply.status_code == 503
    assert reply.headers["Retry-After"]
    assert "The database is busy, full or out of reach" in reply.text


@on_both_databases
def test_a_locked_database(client):
    with current_engine().connect() as other:
        other.exec_driver_sql("BEGIN IMMEDIATE" if other.dialect.name == "sqlite" else "LOCK users IN EXCLUSIVE MODE")
        assert_outage(sign_up(client))
        assert client.get("/sign-in").status_code == 200
    assert sign_up(client).status_code == 302


def test_a_full_database_acknowledges_only_what_it_kept(client):
    # SQLite raises the limit to the present size, and fails beyond it just as on a full disk.
    event.listen(current_engine(), "connect", lambda connection, _: connection.execute("PRAGMA max_page_count = 1"))
    acknowledged = 0
    while (reply := sign_up(client, acknowledged)).status_code == 302:
        acknowledged += 1
    assert_outage(reply)
    assert len(every_row()["users"]) == acknowledged


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_a_stopped_database(client_for, learner, postgres):
    client = client_for(learner)
    postgres.stop()
    try:
        for path in ("/healthz", "/account", "/api/login"):
            assert_outage(client.get(path))
        assert client.get("/api/login").is_json
    finally:
        postgres.start()
    assert client.get("/healthz").status_code == 200
    assert who_is(client) == learner.id


@pytest.mark.parametrize("pooled", [False, True], ids=["direct", "through PgBouncer"])
def test_a_paused_database(settings, postgres, pooled):
    with PgBouncer(postgres, "transaction") if pooled else nullcontext(postgres) as server:
        app = create_app(replace(settings, database_url=server.new_database()))

        def get(_=None):
            return app.test_client().get("/healthz")

        assert get().status_code == 200
        with ThreadPoolExecutor(6) as threads, postgres.paused():
            for reply in threads.map(get, range(6), timeout=60):
                assert_outage(reply)
        assert get().status_code == 200
        app.extensions["engine"].dispose()


def test_losing_the_database_after_the_last_query_does_not_spoil_the_reply(settings, postgres_url):
    app = create_app(replace(settings, database_url=postgres_url))

    @app.get("/last-query")
    def last_query():
        backend = db.scalar(text("SELECT pg_backend_pid()"))
        with current_engine().connect() as other:
            other.execute(text("SELECT pg_terminate_backend(:pid, 5000)"), {"pid": backend})
        return "answered"

    assert app.test_client().get("/last-query").text == "answered"
    app.extensions["engine"].dispose()
