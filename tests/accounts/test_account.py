import re

from sqlalchemy import select

from course_app.accounts.models import Purpose, Token
from course_app.platform.storage.database import db
from tests.fixtures.forms import form_of
from tests.fixtures.site import PASSWORD, sign_in, who_is


def test_changing_the_password_ends_other_logins(app, client_for, learner):
    here, elsewhere = client_for(learner), client_for(learner)
    here.post("/account/password", data={"current": PASSWORD, "password": "a newer password"})
    assert (who_is(here), who_is(elsewhere)) == (learner.id, None)
    assert sign_in(elsewhere, learner.email).status_code == 422
    assert sign_in(elsewhere, learner.email, "a newer password").status_code == 302


def test_changing_the_password_takes_the_current_one(client_for, learner):
    client = client_for(learner)
    reply = client.post("/account/password", data={"current": "a guess", "password": "a newer password"})
    assert "That is not your password." in reply.text
    assert sign_in(client, learner.email).status_code == 302


def test_a_token_is_shown_once_and_works_until_its_owner_revokes_it(
    client, client_for, learner, instructor, app_context
):
    browser = client_for(learner)
    secret = re.search(r"RETRYLAB_TOKEN=(\w+)", browser.post("/account/tokens", data={"label": "Laptop"}).text)[1]
    token = db.scalars(select(Token).filter_by(purpose=Purpose.API)).one()
    assert secret not in browser.get("/account").text + token.digest
    assert client_for(instructor).post("/account/tokens/revoke", data={"id": token.id}).status_code == 404
    assert who_is(client, secret) == learner.id
    browser.post("/account/tokens/revoke", data={"id": token.id})
    assert who_is(client, secret) is None


def test_a_token_cannot_make_more_tokens(client, learner, token_for):
    headers = {"Authorization": f"Bearer {token_for(learner)}"}
    assert client.post("/account/tokens", data={"label": "Spare"}, headers=headers).status_code == 403


def test_a_password_link_is_no_api_token(client, learner, token_for):
    assert who_is(client, token_for(learner, Purpose.PASSWORD)) is None


def test_revoking_in_a_stale_tab_spares_a_newer_token(client, client_for, token_for, learner):
    browser, _ = client_for(learner), token_for(learner)
    stale, fresh = (form_of(browser.get("/account"), "/revoke") for _ in range(2))
    fresh.send(browser)
    newer = token_for(learner)
    assert stale.send(browser).status_code == 404
    assert who_is(client, newer) == learner.id
