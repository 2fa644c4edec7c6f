import re
import sqlite3
from datetime import timedelta

import pytest
from sqlalchemy import update

from course_app.platform.forms.models import Receipt
from course_app.platform.storage.database import db, utc_now
from tests.classes import school
from tests.fixtures.forms import form_of
from tests.fixtures.rows import every_row
from tests.fixtures.site import PASSWORD, sign_in, who_is

course_folder, class_of, taught = school.course_folder, school.class_of, school.taught
pytestmark = pytest.mark.usefixtures("app_context")


def test_reloading_the_reset_link_page_keeps_the_link_alive(client, taught, learner):
    form = form_of(taught.get(taught.enrol(learner)), "/reset")
    first, reloaded = (re.search(r"/password/\w+", form.send(taught.client).text)[0] for _ in range(2))
    assert first == reloaded
    assert client.get(first).status_code == 200


def test_a_token_is_not_stored_readable_nor_shown_to_the_next_user_of_the_browser(client_for, learner, instructor):
    browser = client_for(learner)
    form = form_of(browser.get("/account"), "/tokens")
    secret = re.search(r"RETRYLAB_TOKEN=(\w+)", form.send(browser, label="Laptop").text)[1]
    stored = repr(every_row())
    assert secret not in stored and form.values["form_key"] not in stored
    browser.post("/sign-out")
    assert form.send(browser, label="Laptop").location == "/sign-in"
    sign_in(browser, instructor.email)
    assert form.send(browser, label="Laptop").status_code == 403


def test_another_browser_gains_nothing_by_copying_a_form(app, client, learner):
    form = form_of(client.get("/sign-in"))
    form.send(client, email=learner.email, password=PASSWORD)
    (other := app.test_client()).get("/sign-in")
    assert form.send(other, email=learner.email, password=PASSWORD).status_code == 403


def test_a_sign_in_form_works_again_after_signing_out(client, learner):
    form = form_of(client.get("/sign-in"))
    for _ in range(2):
        form.send(client, email=learner.email, password=PASSWORD)
        assert who_is(client) == learner.id
        client.post("/sign-out")


def test_other_entries_or_a_fresh_page_are_a_new_request(client_for, instructor):
    browser = client_for(instructor)
    form = form_of(browser.get("/classes"))
    for each, name in ((form, "One"), (form, "Two"), (form_of(browser.get("/classes")), "Two")):
        each.send(browser, name=name, time_zone="UTC")
    assert [row.name for row in every_row()["classes"]] == ["One", "Two", "Two"]


def test_a_form_that_could_not_be_saved_claims_no_success_and_works_when_sent_again(app, client_for, learner):
    def fail(_connection):
        raise sqlite3.OperationalError("database or disk is full")

    browser, entered = client_for(learner), {"current": PASSWORD, "password": "a newer password"}
    form = form_of(browser.get("/account"), "/password")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(app.extensions["engine"].dialect, "do_commit", fail)
        assert form.send(browser, **entered).status_code == 503
    assert who_is(browser) == learner.id
    assert "password is changed" not in browser.get("/account").text
    assert form.send(browser, **entered).status_code == 302


def test_old_receipts_are_dropped(taught):
    form_of(taught.get("/settings"), "/code").send(taught.client)
    db.execute(update(Receipt).values(expires_at=utc_now() - timedelta(seconds=1)))
    db.commit()
    form_of(taught.get("/settings"), "/code").send(taught.client)
    assert len(every_row()["form_receipts"]) == 1
