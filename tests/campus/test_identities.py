from datetime import timedelta

import pytest
from sqlalchemy import update

from course_app.accounts.models import Token
from course_app.campus.identities.claims import Claim, account_for, sign_in_with
from course_app.platform.storage.database import db, utc_now
from tests.fixtures.forms import form_of
from tests.fixtures.site import PASSWORD, sign_in, who_is

pytestmark = pytest.mark.usefixtures("app_context")


@pytest.fixture
def arrive(app):
    """A new browser, signed in by an identity."""

    @app.post("/arrive")
    def view():
        sign_in_with(claims.pop())
        return ""

    def arrive(issuer="https://lms.test", subject="7", **said):
        claims.append(Claim(issuer=issuer, subject=subject, **said))
        (client := app.test_client()).post("/arrive")
        return client

    claims = []
    return arrive


def test_only_the_issuer_and_the_subject_say_who_it_is(arrive):
    first = who_is(arrive(email="ada@example.test"))
    assert who_is(arrive(email="married@example.test")) == first
    assert who_is(arrive(subject="8", email="ada@example.test")) != first
    assert who_is(arrive(issuer="https://other.test", email="ada@example.test")) != first


def test_a_name_and_an_address_that_come_later_fill_the_gaps(arrive):
    arrive()
    arrive(name="Zoë", email="zoe@example.test", is_email_verified=True)
    (user,) = arrive(name="Other", email="x@example.test", is_email_verified=True).get("/account/export").json["users"]
    assert (user["name"], user["email"], user["is_email_verified"]) == ("Zoë", "zoe@example.test", True)


def test_an_unusable_name_or_address_counts_as_absent():
    said = [(None, None), (7, ["a@b"]), ("\0 \n", "nobody"), ("A\r\nB\ud800" + "c" * 200, "x@y.3.invalid")]
    users = [account_for(Claim(issuer="i", subject=repr(pair), name=pair[0], email=pair[1])) for pair in said]
    assert [(user.name[:7], user.address) for user in users] == [("Learner", None)] * 3 + [("A Bcccc", None)]


def test_a_claimed_address_opens_an_existing_account_only_with_its_password(app, arrive, instructor, client_for):
    elsewhere, client = client_for(instructor), arrive(email=instructor.email.upper(), is_email_verified=True)
    assert "join the two accounts" in client.get("/account").text
    form = form_of(client.get("/account/join"))
    assert form.send(client, email=instructor.email, password="a guess").status_code == 422
    assert who_is(client) != instructor.id
    form.send(client, email=instructor.email, password=PASSWORD)
    sign_in(by_password := app.test_client(), instructor.email)
    assert who_is(client) == who_is(arrive()) == who_is(by_password) == instructor.id
    assert who_is(elsewhere) is None


def test_export_and_deletion_need_no_password(arrive):
    client = arrive()
    assert client.get("/account/export").json["identities"][0]["subject"] == "7"
    first = who_is(client)
    assert form_of(client.get("/account"), "/delete").send(client).status_code == 302
    assert who_is(arrive()) != first


@pytest.mark.parametrize("path", ["/account/delete", "/account/password", "/account/join"])
def test_a_browser_that_was_left_signed_in_cannot_take_the_account(arrive, learner, path):
    client = arrive(email="zoe@example.test")
    db.execute(update(Token).values(created_at=utc_now() - timedelta(minutes=16)))
    db.commit()
    reply = client.post(path, data={"email": learner.email, "password": PASSWORD})
    assert (reply.status_code, "sign in again" in reply.text) == (422, True)
