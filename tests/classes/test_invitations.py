"""An invitation to an address that already has an account."""

import pytest
from sqlalchemy import select

from course_app.accounts.models import Purpose, User
from tests.classes.school import words
from tests.fixtures.forms import form_of
from tests.fixtures.site import PASSWORD, on_both_databases, sign_in, who_is

ZOE = "zoe@example.edu"
ANOTHER_PASSWORD = {"name": "Zoë", "email": ZOE, "password": "another password"}
TAKING = ANOTHER_PASSWORD | {"take_address": "1"}


def test_a_matched_student_who_types_another_password_gets_no_second_account(client, taught, make_user, submit):
    link, zoe = taught.invite(ZOE), make_user(ZOE)
    taught.enrol(zoe)
    submit(zoe)
    listed, joined = taught.students()
    taught.post("/roster/match", pair=f"{joined.id}:{listed.id}")

    assert "This address has an account. Sign in" in words(client.get(link))
    assert "that is not its password" in words(client.post(link, data=ANOTHER_PASSWORD))
    client.post(link, data={"email": ZOE, "password": PASSWORD})
    assert who_is(client) == zoe.id
    assert taught.stored(select(User.id).where(~User.is_instructor)) == [zoe.id]
    assert [row["fetch"] for row in taught.table()] == ["passed"]


@on_both_databases
def test_the_owner_wins_the_address_and_the_stranger_keeps_their_work_under_another(
    app, client, taught, make_user, submit
):
    stranger, their_browser = make_user(ZOE), app.test_client()
    taught.enrol(stranger)
    submit(stranger)
    form_of(client.get(link := taught.invite(ZOE))).send(client, name="Zoë", password="another password")
    assert client.get(link).status_code == 404
    assert taught.stored(select(User.id).filter_by(email=ZOE)) == [who_is(client)] != [stranger.id]

    sign_in(their_browser, ZOE)
    assert "Another account now has your address" in words(their_browser.get("/"))
    assert their_browser.post("/account/address", data={"email": ZOE}).status_code == 422
    their_browser.post("/account/address", data={"email": "other@example.edu"})
    assert sign_in(their_browser, ZOE).status_code == 422
    sign_in(their_browser, "other@example.edu")
    assert who_is(their_browser) == stranger.id
    assert {row["email"]: row["fetch"] for row in taught.table()} == {ZOE: "", "other@example.edu": "passed"}
    assert client.post("/account/address", data={"email": "a.third@example.edu"}).status_code == 422


@pytest.mark.parametrize("proof", ["vouched", "is_instructor", "on another roster"])
def test_no_instructor_can_take_away_a_proven_address(client, client_for, taught, class_of, rival, make_user, proof):
    if proof == "on another roster":
        client_for(owner := make_user(ZOE)).post(class_of(rival).invite(ZOE))
    else:
        owner = make_user(ZOE, **{proof: True})
    link = taught.invite(ZOE)
    assert "I never made an account" not in words(client.get(link))
    assert client.post(link, data=TAKING).status_code == 422
    assert taught.stored(select(User.id).filter_by(email=ZOE)) == [owner.id]


def test_a_new_invitation_wins_over_someone_who_used_the_first(app, client, taught):
    app.test_client().post(taught.invite(ZOE), data=ANOTHER_PASSWORD | {"password": "not the real Zoë"})
    taught.post(f"/students/{taught.students()[0].id}/invitation")
    client.post(f"/invitations/{taught.students()[0].invitation}", data=TAKING)
    assert taught.students(is_listed=True)[0].user_id == who_is(client)


def test_an_account_that_the_operator_made_and_nobody_used_goes_to_the_invited(client, taught, make_user, token_for):
    waiting = make_user(ZOE, vouched=True, password_hash=None)
    token = token_for(waiting, Purpose.API)
    client.post(taught.invite(ZOE), data=ANOTHER_PASSWORD)
    assert (who_is(client), who_is(client, token)) == (waiting.id, None)
    assert taught.stored(select(User.vouched).filter_by(email=ZOE)) == [False]
