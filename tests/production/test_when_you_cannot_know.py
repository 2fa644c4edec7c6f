"""The answers to the exercises of "When you cannot know", on real sockets with real TLS."""

import asyncio
import random
import runpy
import sqlite3
from contextlib import closing

import pytest

from course_app.platform.settings import BUNDLED_COURSE
from graders import bad_certificate, corrupt_record, redirect, reply, reset

EXERCISES = BUNDLED_COURSE / "exercises"
AFTER_SENDING = [reset(), corrupt_record(), reply(500), redirect("/other", 303), redirect("/other", 307)]


@pytest.mark.parametrize("answer", ["solution.py", "accepted/async_httpx.py"])
@pytest.mark.parametrize("fault", AFTER_SENDING)
def test_a_payment_with_an_unknown_outcome_is_looked_up_and_not_sent_again(serve, monkeypatch, answer, fault):
    monkeypatch.setattr(random, "uniform", lambda shortest, longest: 0)
    [url], attempts = serve([fault, reply(json={"status": "paid"})])
    result = runpy.run_path(str(EXERCISES / "settle-a-payment" / answer))["pay"](f"{url}/payments", "7f3a", 300)
    assert (asyncio.run(result) if asyncio.iscoroutine(result) else result) == "paid"
    assert [(each.method, each.path) for each in attempts] == [("POST", "/payments"), ("GET", "/payments/7f3a")]


@pytest.mark.parametrize("answer", ["solution.py", "accepted/httpx_in_one_batch.py"])
@pytest.mark.parametrize("fault", [*AFTER_SENDING, bad_certificate()])
def test_a_relay_keeps_a_message_until_it_is_delivered_with_its_stored_key(serve, answer, fault):
    (failing, healthy), attempts = serve([fault, reply(200)], reply(201))
    shop = runpy.run_path(str(EXERCISES / "outbox" / answer))
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE TABLE orders (id INTEGER PRIMARY KEY, item)")
        db.execute("CREATE TABLE outbox (id INTEGER PRIMARY KEY, idempotency_key, payload)")
        shop["place_order"](db, "чай")
        shop["relay"](db, failing)
        [(key,)] = db.execute("SELECT idempotency_key FROM outbox").fetchall()
        shop["relay"](db, healthy)
        assert db.execute("SELECT * FROM outbox").fetchall() == []
    assert len(attempts) == 2
    assert (attempts[1].headers["Idempotency-Key"], attempts[1].json) == (key, {"order": 1, "item": "чай"})
