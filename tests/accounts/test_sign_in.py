from dataclasses import replace
from datetime import timedelta

import pytest
from sqlalchemy import select, update

from course_app.accounts.models import Token, User
from course_app.platform.storage.database import db, utc_now
from tests.fixtures.site import PASSWORD, on_both_databases, sign_in, who_is


def sign_up(client, path="/sign-up", **form):
    return client.post(path, data={"email": "zoe@example.test", "name": "Zoë", "password": PASSWORD} | form)


@on_both_databases
def test_sign_up_then_out_then_in_with_any_case(client, app_context):
    assert sign_up(client, email=" Zoe@Example.TEST ").status_code == 302
    user = db.scalars(select(User)).one()
    assert (who_is(client), user.email, user.name) == (user.id, "zoe@example.test", "Zoë")
    assert user.password_hash.startswith("$argon2id$")
    client.post("/sign-out")
    assert who_is(client) is None
    sign_in(client, "ZOE@example.test")
    assert who_is(client) == user.id


def test_being_first_makes_nobody_an_instructor(client, app_context):
    sign_up(client, is_instructor="1")
    assert not db.scalars(select(User)).one().is_instructor


@on_both_databases
@pytest.mark.parametrize(
    ("form", "message"),
    [
        ({"email": "ADA@example.test"}, "An account with this address exists"),
        ({"email": "ada@example.test.1.invalid"}, "for its own use"),
        ({"email": "zoe"}, "Enter an email address"),
        ({"email": "z\0e@example.test"}, "Enter an email address"),
        ({"email": "z" * 300 + "@example.test"}, "Enter an email address"),
        ({"name": "  "}, "Enter a name"),
        ({"name": "Z\0e"}, "control characters"),
        ({"password": "short"}, "Choose a password of 8 to 256"),
        ({"password": "x" * 257}, "Choose a password of 8 to 256"),
    ],
)
def test_a_bad_sign_up_says_why(client, learner, form, message):
    reply = sign_up(client, **form)
    assert reply.status_code == 422
    assert message in reply.text
    assert who_is(client) is None


def test_a_refused_form_keeps_its_text_as_text_but_not_the_password(client):
    page = sign_up(client, email="nope", name='"><b>Zoë').text
    assert 'value="&#34;&gt;&lt;b&gt;Zoë"' in page
    assert PASSWORD not in page


def test_a_wrong_password_and_an_unknown_address_read_alike(client, learner):
    for email in (learner.email, "nobody@example.test"):
        assert "Wrong address or password." in sign_in(client, email, "not the password").text
    assert who_is(client) is None


def test_an_accent_matches_however_the_keyboard_encodes_it(app):
    sign_up(app.test_client(), password="caf\u00e9 au lait")
    assert sign_in(app.test_client(), "zoe@example.test", "cafe\u0301 au lait").status_code == 302


@pytest.mark.parametrize(
    "elsewhere", ["//evil.test", "https://evil.test", "/\\evil.test", "/\t/evil.test", "/\r\nA: b"]
)
def test_next_never_leaves_the_site(client, learner, elsewhere):
    form = {"email": learner.email, "password": PASSWORD}
    assert client.post("/sign-in", query_string={"next": elsewhere}, data=form).location == "/"


def test_sign_in_returns_to_the_page_that_asked(client, learner):
    form_url = client.get("/account?tab=1").location
    assert client.post(form_url, data={"email": learner.email, "password": PASSWORD}).location == "/account?tab=1"


def test_signing_out_ends_copies_of_the_cookie(app, client_for, learner):
    original, copy = client_for(learner), app.test_client()
    copy.set_cookie("retrylab", original.get_cookie("retrylab").value)
    assert who_is(copy) == learner.id
    original.post("/sign-out")
    assert who_is(copy) is None


def test_a_login_expires(client_for, learner, app_context):
    client = client_for(learner)
    db.execute(update(Token).values(expires_at=utc_now() - timedelta(seconds=1)))
    db.commit()
    assert who_is(client) is None


def test_with_class_codes_the_open_form_is_closed(app, client):
    app.extensions["settings"] = replace(app.extensions["settings"], signup="code")
    assert client.get("/sign-up").location.startswith("/join")
    assert sign_up(client).status_code == 403
    assert who_is(client) is None
