import threading
from datetime import timedelta
from enum import StrEnum

import pytest
from sqlalchemy import update
from werkzeug.http import http_date

from course_app.platform.outbox import leases
from course_app.platform.outbox.delivery import THREADS_PER_RECEIVER, Sender
from course_app.platform.outbox.kinds import Kind, TryLater, Undeliverable, register_kind, retry_after_seconds
from course_app.platform.outbox.messages import Outgoing, post, retry_now, undelivered
from course_app.platform.outbox.models import Message
from course_app.platform.storage.database import db, utc_now
from tests.fixtures.site import on_both_databases

pytestmark = pytest.mark.usefixtures("app_context")
Reason = StrEnum("Reason", ["DOWN", "UNKNOWN"])


def send(*subjects, value=0, receiver="lms"):
    post(db, [Outgoing(kind="test", subject=str(s), receiver=receiver, payload={"value": value}) for s in subjects])
    db.commit()


def waiting():
    messages = undelivered(db, "test", "")
    db.commit()
    return messages


@pytest.fixture
def deliver(app):
    def deliver(handler):
        register_kind(app, Kind("test", handler))
        Sender(app).deliver_due()

    return deliver


def failing(error):
    def handler(_message):
        raise error

    return handler


@on_both_databases
def test_two_processes_deliver_each_committed_message_once(app):
    post(db, [Outgoing(kind="test", subject="undone", receiver="lms", payload={})])
    db.rollback()
    send(*range(40))
    got = []
    register_kind(app, Kind("test", lambda message: got.append(int(message.subject))))
    (other := threading.Thread(target=Sender(app).deliver_due)).start()
    Sender(app).deliver_due()
    other.join()
    assert (sorted(got), waiting()) == (list(range(40)), [])


@on_both_databases
@pytest.mark.parametrize("outcome", [None, Undeliverable(Reason.UNKNOWN)])
def test_a_replacement_waits_for_the_delivery_under_way_and_is_untouched_by_its_outcome(deliver, outcome):
    send("a", value=1)
    send("a", value=2)
    taken = leases.take_next(["test"], "lms")
    send("a", value=3)
    assert (taken.payload, leases.take_next(["test"], "lms")) == ({"value": 2}, None)
    leases.settle(taken, Kind("test", print), outcome)
    got = []
    deliver(lambda message: got.append(message.payload["value"]))
    assert (got, waiting()) == ([3], [])


def test_the_message_of_a_killed_process_is_delivered_when_its_lease_ends(deliver):
    send("a")
    leases.take_next(["test"], "lms")
    db.execute(update(Message).values(lease_until=utc_now()))
    db.commit()
    deliver(lambda message: None)
    assert waiting() == []


@pytest.mark.parametrize(("error", "reason"), [(TryLater(Reason.DOWN), "down"), (KeyError(), "defect")])
def test_failures_back_off_and_at_last_give_up(deliver, error, reason):
    send("a")
    db.execute(update(Message).values(attempts=7))
    db.commit()
    deliver(failing(error))
    (message,) = waiting()
    assert (message.reason, message.attempts) == (reason, 8)
    assert timedelta(seconds=30) < message.ready_at - utc_now() <= timedelta(seconds=128)
    db.execute(update(Message).values(ready_at=utc_now(), posted_at=utc_now() - timedelta(days=31)))
    db.commit()
    deliver(failing(error))
    assert waiting()[0].is_refused


def test_a_refused_message_stays_with_its_reason_until_it_is_retried(deliver):
    send("a")
    deliver(failing(Undeliverable(Reason.UNKNOWN, "No\0such user")))
    deliver(lambda message: None)
    assert [(each.is_refused, each.reason, each.detail) for each in waiting()] == [(True, "unknown", "No such user")]
    retry_now(db, "test", "")
    db.commit()
    deliver(lambda message: None)
    assert waiting() == []


def test_a_pause_holds_for_all_of_one_receivers_messages(deliver):
    send("a")
    deliver(failing(TryLater(Reason.DOWN, pause=retry_after_seconds("9" * 400))))
    send("a", "b")
    send("c", receiver="mail")
    deliver(lambda message: None)
    assert [message.subject for message in waiting()] == ["a", "b"]


def test_retry_after_is_seconds_or_a_date():
    assert [retry_after_seconds(text) for text in ("7", "-7", "soon", None)] == [7, 0, 0, 0]
    assert 3000 < retry_after_seconds(http_date(utc_now() + timedelta(hours=1))) <= 3600


def test_a_slow_receiver_holds_up_no_other(app):
    mail_is_sent, stopping = threading.Event(), threading.Event()
    register_kind(app, Kind("test", lambda m: mail_is_sent.set() if m.receiver == "mail" else stopping.wait()))
    send(*range(3 * THREADS_PER_RECEIVER))
    (sender := threading.Thread(target=Sender(app, stopping).run)).start()
    send("letter", receiver="mail")
    was_sent = mail_is_sent.wait(60)
    stopping.set()
    sender.join()
    assert was_sent
