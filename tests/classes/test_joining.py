from dataclasses import replace

import pytest

from tests.classes.school import words
from tests.fixtures.site import PASSWORD, on_both_databases

ZOE = "zoe@example.edu"


def new_account(email=ZOE, password="zoe's own password"):
    return {"name": "Zoë", "email": email, "password": password}


def signed_in_as(app, email, password):
    client = app.test_client()
    client.post("/sign-in", data={"email": email, "password": password})
    return client.get("/api/login").json.get("user")


def marks(taught):
    return sorted((row["email"], row["status"], row["fetch"]) for row in taught.table())


def test_an_invitation_makes_an_account_and_works_once(app, client, taught):
    link = taught.invite(ZOE, "Núñez, Zoë")
    assert "You are in Networks" in words(client.post(link, data=new_account(), follow_redirects=True))
    assert taught.students()[0].user_id == signed_in_as(app, ZOE, "zoe's own password")
    assert app.test_client().get(link).status_code == 404


def test_a_refused_password_leaves_the_invitation_unspent(client, taught):
    link = taught.invite(ZOE)
    assert client.post(link, data=new_account(password="short")).status_code == 422
    assert client.post(link, data=new_account()).status_code == 302


@on_both_databases
@pytest.mark.parametrize("squatter_is_first", [True, False])
def test_signing_up_with_a_roster_address_gains_nothing_and_blocks_nothing(
    app, client, client_for, taught, make_user, submit, squatter_is_first
):
    link = None if squatter_is_first else taught.invite(ZOE)
    squatter = make_user(ZOE)
    taught.enrol(squatter)
    submit(squatter)
    link = link or taught.invite(ZOE)
    assert link not in client_for(squatter).get("/classes").text

    client.post(link, data=new_account() | {"take_address": "1"})
    assert marks(taught) == [("", f"unconfirmed: {ZOE}", "passed"), (ZOE, "joined", "")]
    assert signed_in_as(app, ZOE, "zoe's own password") not in (None, squatter.id)
    assert signed_in_as(app, ZOE, PASSWORD) == squatter.id
    assert client_for(squatter).get("/api/progress").json["exercises"] == {"fetch": "passed"}


@on_both_databases
def test_whoever_joined_by_code_keeps_work_and_extension_on_opening_their_invitation(
    client_for, taught, learner, submit
):
    week = taught.assign("2020-01-01")
    taught.post(f"{taught.enrol(learner)}/extensions/{week}", until="2199-01-01")
    submit(learner)
    client_for(learner).post(taught.invite(ZOE))
    assert marks(taught) == [(ZOE, "joined", "passed")]


def test_ones_own_password_on_an_invitation_brings_the_existing_account(client, taught, learner):
    client.post(taught.invite(learner.email), data=new_account(learner.email, PASSWORD))
    assert taught.students()[0].user_id == learner.id


def test_an_invitation_is_no_way_around_the_limit_on_guessing_passwords(client, taught, learner):
    reply = client.post(taught.invite(learner.email), data=new_account("other@example.test", PASSWORD))
    assert reply.status_code == 422
    assert taught.students()[0].user_id is None


@on_both_databases
def test_a_mistaken_match_is_undone_by_the_invitation(client, taught, make_user, submit):
    link, squatter = taught.invite(ZOE), make_user(ZOE)
    taught.enrol(squatter)
    submit(squatter)
    listed, joined = taught.students()
    taught.post("/roster/match", pair=f"{joined.id}:{listed.id}")
    assert marks(taught) == [(ZOE, "joined", "passed")]
    client.post(link, data=new_account() | {"take_address": "1"})
    assert marks(taught) == [("", f"unconfirmed: {ZOE}", "passed"), (ZOE, "joined", "")]


def test_one_account_cannot_spend_two_students_invitations(client_for, taught, learner):
    client_for(learner).post(taught.invite(learner.email))
    link = taught.invite(ZOE)
    assert "already in this class" in words(client_for(learner).post(link))
    assert taught.invite(ZOE) == link


def test_a_new_invitation_replaces_the_old(client, taught):
    old = taught.invite(ZOE)
    taught.post(f"/students/{taught.students()[0].id}/invitation")
    assert (client.get(old).status_code, client.get(taught.invite(ZOE)).status_code) == (404, 200)


def test_a_code_is_read_as_people_type_it_and_joining_twice_makes_one_place(client_for, taught, learner):
    typed = f" {taught.code[:4]}-{taught.code[4:]}".lower()
    assert "Networks" in words(client_for(learner).get("/join", query_string={"code": typed}, follow_redirects=True))
    assert taught.enrol(learner) == taught.enrol(learner)
    assert len(taught.students()) == 1


@on_both_databases
def test_a_replaced_closed_or_malformed_code_admits_nobody(client_for, taught, learner):
    old = taught.code
    taught.post("/code")
    taught.post("/settings", name="Networks", time_zone="UTC")
    for path in (f"/join/{old}", f"/join/{taught.code}", "/join/%00", "/invitations/%00"):
        assert client_for(learner).post(path).status_code == 404
    assert taught.students() == []


def test_leaving_hides_ones_work_and_keeps_the_roster_line(client_for, taught, learner, submit):
    client_for(learner).post(taught.invite(learner.email))
    submit(learner)
    client_for(learner).post(f"{taught.path}/leave")
    assert marks(taught) == [(learner.email, "invited", "")]
    client_for(learner).post(taught.invite(learner.email))
    assert marks(taught) == [(learner.email, "joined", "passed")]


class TestSignUpByCodeOnly:
    @pytest.fixture
    def settings(self, settings):
        return replace(settings, signup="code")

    def test_the_code_makes_an_account_and_leads_back_to_the_exercise(self, client, taught):
        assert client.get("/sign-up?next=/exercises/fetch").location == "/join?next=/exercises/fetch"
        form = client.get(f"/join?next=/exercises/fetch&code={taught.code}").location
        assert client.post(form, data=new_account()).location == "/exercises/fetch"
        assert marks(taught) == [(ZOE, "joined by code", "")]

    def test_a_wrong_code_makes_no_account(self, app, client):
        assert client.post("/join/ABCDEFGH", data=new_account()).status_code == 404
        assert signed_in_as(app, ZOE, "zoe's own password") is None
