"""PostgreSQL as operators run it: with options of their own, few connections, and PgBouncer in front."""

import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import psycopg
import pytest
from sqlalchemy import text
from sqlalchemy.exc import OperationalError

from course_app.platform.storage import postgresql
from course_app.platform.storage.database import open_database
from course_app.platform.storage.schema import lock_schema
from tests.fixtures.server import LiveServer
from tests.fixtures.services import PgBouncer


def test_the_options_in_a_url_are_kept(postgres_url):
    engine = open_database(f"{postgres_url}?options=-c%20search_path%3Dlab%20-c%20lock_timeout%3D1s&connect_timeout=9")
    with engine.connect() as connection:
        assert [connection.scalar(text(f"SHOW {name}")) for name in ("search_path", "lock_timeout")] == ["lab", "1s"]
        assert connection.connection.driver_connection.info.get_parameters()["connect_timeout"] == "9"
    engine.dispose()


def test_the_documented_cluster_fits_the_default_limit_of_connections(repository, postgres_url):
    engine = open_database(postgres_url)

    def backend(_):
        with engine.connect() as connection:
            return connection.scalar(text("SELECT pg_backend_pid() FROM pg_sleep(0.05)"))

    with ThreadPoolExecutor(30) as threads:
        assert len(set(threads.map(backend, range(60)))) <= postgresql.MAX_CONNECTIONS
    engine.dispose()
    manual = " ".join((repository / "docs/deployment.md").read_text().split())
    machines, cores, web = map(int, re.search(r"(\d+) worker machines of (\d+) cores, (\d+) web", manual).groups())
    total = web * postgresql.MAX_CONNECTIONS + machines * cores * 2
    assert f"at most {total}" in manual
    assert total < 100 - 3  # Three are kept for superusers.


def test_during_an_outage_one_thread_tries_and_the_others_fail_at_once():
    breaker, trying, recovered = postgresql.Breaker(), threading.Event(), threading.Event()
    with pytest.raises(psycopg.OperationalError):
        breaker.call(lambda: psycopg.connect(host="/no/such/folder"))
    with ThreadPoolExecutor(1) as threads:
        probe = threads.submit(breaker.call, lambda: trying.set() or recovered.wait(60))
        assert trying.wait(60)
        with pytest.raises(psycopg.OperationalError, match="/no/such/folder"):
            breaker.call(lambda: "connected")
        recovered.set()
        assert probe.result()
    assert breaker.call(lambda: "connected") == "connected"


def test_only_a_change_of_schema_may_take_long(postgres_url, monkeypatch):
    monkeypatch.setattr(postgresql, "STATEMENT_SECONDS", 0.5)
    engine = open_database(postgres_url)
    with engine.begin() as connection:
        lock_schema(connection)
        connection.execute(text("SELECT pg_sleep(0.7)"))
    with pytest.raises(OperationalError), engine.begin() as connection:
        connection.execute(text("SELECT pg_sleep(3)"))
    engine.dispose()


@pytest.mark.parametrize("mode", ["session", "transaction"])
def test_a_site_works_through_pgbouncer(mode, postgres, settings, retrylab, tmp_path):
    body = {"exercise": "first-request", "code": (settings.course / "exercises/first-request/solution.py").read_text()}
    with PgBouncer(postgres, mode) as bouncer:
        url, second_url = bouncer.new_database(), bouncer.new_database()

        def run(*arguments, url=url):
            done = retrylab(*arguments, RETRYLAB_DATABASE_URL=url)
            assert done.returncode == 0, done.stderr
            return done.stdout.strip()

        with ThreadPoolExecutor(2) as threads:  # Both migrate, under an advisory lock.
            list(threads.map(lambda name: run("user", "add", f"{name}@example.test"), ["ada", "bo"]))
        headers = {"Authorization": f"Bearer {run('user', 'token', 'ada@example.test')}"}
        with (
            LiveServer(replace(settings, database_url=url), "--workers", "1") as server,
            server.client(headers=headers) as client,
            ThreadPoolExecutor(4) as threads,
        ):

            def submit(key):
                post = partial(client.post, "/api/submissions", json=body, headers={"Idempotency-Key": key})
                while (reply := post()).status_code in (202, 429):
                    time.sleep(0.2)
                return reply.json()["status"]

            assert list(threads.map(submit, "abcdefgh")) == ["passed"] * 8
        assert "database unavailable" not in server.log

        with psycopg.connect(url, autocommit=True) as stranger:  # It gets a server connection that the site has used.
            left = "current_setting('synchronous_commit'), current_setting('lock_timeout'), count(*)"
            assert stranger.execute(f"SELECT {left} FROM pg_prepared_statements").fetchone() == ("on", "0", 0)
        run("backup", tmp_path / "backup.db")
        run("restore", tmp_path / "backup.db", url=second_url)
