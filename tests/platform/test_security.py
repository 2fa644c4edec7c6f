import re
from dataclasses import replace

import pytest

from course_app.app import create_app
from tests.fixtures.site import PASSWORD, sign_in, who_is


def test_a_form_from_another_site_is_refused(client, client_for, learner):
    signed_in = client_for(learner)
    assert signed_in.post("/sign-out", csrf=False).status_code == 403
    assert who_is(signed_in) == learner.id
    assert client.post("/sign-in", data={"email": learner.email, "password": PASSWORD}, csrf=False).status_code == 403


def test_the_api_wants_a_csrf_token_with_a_cookie_and_none_with_a_bearer_token(client, client_for, token_for, learner):
    def post(client, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return client.post("/api/submissions", json={}, headers=headers, csrf=False).status_code

    assert post(client_for(learner)) == 403
    assert post(client_for(learner), "made-up") == 401
    assert post(client) == 401
    assert post(client, token_for(learner)) == 400


def test_pages_allow_no_inline_script_and_no_other_origin(client):
    reply = client.get("/sign-in")
    policy = reply.headers["Content-Security-Policy"]
    nonce = re.search(r'name="csp-nonce" content="(.+?)"', reply.text)[1]
    assert f"default-src 'none'; script-src 'self'; style-src 'self' 'nonce-{nonce}';" in policy
    assert "unsafe" not in policy
    assert nonce not in client.get("/sign-in").text


def test_the_cookie_is_secure_when_the_site_is(app, settings, client, learner):
    cookie = sign_in(client, learner.email).headers["Set-Cookie"]
    assert re.search("HttpOnly.*SameSite=Lax", cookie)
    assert "Secure" not in cookie
    app.extensions["settings"] = replace(settings, url="https://lab.test")
    assert "Secure" in sign_in(client, learner.email).headers["Set-Cookie"]


def test_each_site_generates_its_own_key_and_keeps_it(app, settings, tmp_path):
    assert create_app(settings).secret_key == app.secret_key
    assert create_app(replace(settings, data=tmp_path / "other", database_url="")).secret_key != app.secret_key


def test_forwarded_addresses_are_ignored_without_a_proxy(client, learner):
    for host in range(11):
        form = {"email": learner.email, "password": "a guess"}
        reply = client.post("/sign-in", data=form, headers={"X-Forwarded-For": f"192.0.2.{host}"})
    assert reply.status_code == 429


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        (b"{", 400, "not valid JSON"),
        (b'{"exercise": "a", "code": "\xff"}', 400, "not valid JSON"),
        (b'{"exercise": 3}', 400, "Expected `str`, got `int`"),
        (b'{"other": ' + b"[" * 100_000, 400, "JSON"),
        (b" " * 5_000_000, 413, "too large"),
    ],
    ids=["cut", "not UTF-8", "shape", "nested", "huge"],
)
def test_a_bad_body_gets_a_plain_json_error(client_for, learner, body, status, message):
    headers = {"Idempotency-Key": "k"}
    reply = client_for(learner).post("/api/submissions", data=body, content_type="application/json", headers=headers)
    assert reply.status_code == status
    assert message in reply.json["error"]


def test_an_unknown_address_is_a_page_or_json_to_suit(client):
    assert "<h1>Not Found</h1>" in client.get("/nowhere").text
    assert client.get("/api/nowhere").json == {"error": "There is nothing at this address."}
