import time
from dataclasses import replace
from urllib.parse import parse_qs, urlsplit

import pytest
import responses
from itsdangerous import URLSafeSerializer
from joserfc import jwt
from joserfc.jwk import ECKey, OctKey

from course_app.accounts.models import Purpose, User
from course_app.classes.classrooms import create_class
from course_app.platform.storage.database import db
from tests.campus.school_systems import CLIENT, Provider
from tests.fixtures.forms import form_of
from tests.fixtures.rows import every_row
from tests.fixtures.site import PASSWORD, who_is

pytestmark = pytest.mark.usefixtures("app_context")
ZOE = {"name": "Zoë <b>", "email": "Zoe@School.test", "email_verified": True}


def site_with(**changes):
    return pytest.mark.parametrize("changes", [changes])


@pytest.fixture(scope="module")
def provider(tmp_path_factory):
    with Provider(tmp_path_factory.mktemp("provider")) as provider:
        yield provider


@pytest.fixture
def changes():
    return {}


@pytest.fixture
def settings(settings, provider, changes):
    return replace(settings, **{"url": "http://127.0.0.1:8000", "oidc_issuer": provider.url} | CLIENT | changes)


@pytest.fixture
def sign_on(provider):
    def sign_on(client, subject="zoe", query="", **claims):
        return client.get(provider.sign_in(client.get(f"/sign-on?{query}").location, subject, **claims))

    return sign_on


@pytest.mark.parametrize("changes", [{}, {"oidc_client_id": "public", "oidc_client_secret": None}])
def test_signing_on_makes_one_account_and_outlasts_a_new_key(app, client, provider, sign_on):
    assert sign_on(client, query="next=/progress", **ZOE).location == "/progress"
    user = db.get(User, who_is(client))
    assert (user.name, user.email, user.is_email_verified) == ("Zoë <b>", "zoe@school.test", True)
    with provider.browser() as browser:
        browser.get("/test/new-key")
    assert sign_on(other := app.test_client(), query="next=//elsewhere.test", email="new@school.test").location == "/"
    assert who_is(other) == user.id


def test_an_answer_works_once_and_only_in_the_browser_that_asked(app, client, provider):
    answer = provider.sign_in(client.get("/sign-on").location, "zoe")
    (copy := app.test_client()).set_cookie("retrylab", client.get_cookie("retrylab").value)
    stranger = app.test_client()
    assert [each.get(answer).status_code for each in (stranger, client, client, copy)] == [400, 302, 400, 400]
    assert (who_is(stranger), who_is(copy)) == (None, None)


@site_with(oidc_domains="School.test, @cs.school.test")
def test_a_limit_to_domains_needs_a_verified_address_in_one(client, sign_on):
    outside = [ZOE | {"email": f"zoe@{domain}"} for domain in ("notschool.test", "school.test.example.test")]
    for claims in (*outside, ZOE | {"email_verified": False}, {"email": "zoe@school.test"}, {}):
        assert sign_on(client, **claims).status_code == 403
    assert every_row()["users"] == []
    assert sign_on(client, **ZOE | {"email": "zoe@cs.school.test"}).status_code == 302


def test_connecting_takes_proof_of_both_accounts(app, sign_on, learner, client_for):
    claims = {"email": learner.email, "email_verified": True}
    sign_on(school := app.test_client(), **claims)
    assert who_is(school) != learner.id
    school.put("/api/drafts/fetch", json={"code": "from school", "version": 0})
    client = client_for(learner)
    assert "prompt=login" in client.get("/sign-on?connect=1").location
    form = form_of(client.get(sign_on(client, query="connect=1", **claims).location))
    assert form.send(client, current="a guess").status_code == 422
    form.send(client, current=PASSWORD)
    sign_on(school, **claims)
    assert who_is(school) == who_is(client) == learner.id
    assert client.get("/api/drafts/fetch").json["code"] == "from school"
    assert form_of(client.get(sign_on(client, "al", "connect=1").location)).send(client).status_code == 422


@site_with(signup="code")
def test_where_signing_up_takes_a_code_so_does_signing_on(app, client, sign_on):
    code = create_class("Networks", "UTC", []).join_code
    db.commit()
    assert (sign_on(client, query="next=/join/WRONG").location, who_is(client)) == ("/join", None)
    form_of(client.get(sign_on(client, query=f"next=/join/{code}").location)).send(client)
    sign_on(later := app.test_client())
    assert every_row()["students"][0].user_id == who_is(later)


@site_with(passwords="off")
def test_with_passwords_off_none_is_offered_accepted_or_set(app, client, learner, token_for):
    code = create_class("Networks", "UTC", []).join_code
    db.commit()
    client.set_cookie("retrylab", app.session_interface.get_signing_serializer(app).dumps({"browser": "b"}))
    entered = {"email": learner.email, "name": "Ada", "password": PASSWORD}
    entered["csrf_token"] = URLSafeSerializer(app.secret_key, salt="csrf").dumps(["b", None])  # No page has a form.
    links = [f"/password/{token_for(learner, Purpose.PASSWORD)}", f"/setup/{token_for(None, Purpose.FIRST_INSTRUCTOR)}"]
    for path in ("/sign-in", "/sign-up", f"/join/{code}", *links):
        page = client.get(path, follow_redirects=True).text
        assert ("/sign-on?" in page, 'type="password"' in page) == (True, False), path
        reply = client.post(path, data=entered, csrf=False)
        assert (reply.status_code, who_is(client)) == (422, None), path


@site_with(passwords="off")
def test_with_passwords_off_the_operators_links_still_make_instructors(app, client, sign_on, make_user, token_for):
    setup = f"/setup/{token_for(None, Purpose.FIRST_INSTRUCTOR)}"
    sign_on(client)
    form_of(client.get(setup)).send(client)
    added = make_user(password_hash=None, vouched=True, is_instructor=True)
    sign_on(grace := app.test_client(), "grace", email=added.email)
    form_of(grace.get(f"/password/{token_for(added, Purpose.PASSWORD)}"), "/join").send(grace)
    sign_on(grace, "grace")
    users = [(user.id, user.is_instructor, user.is_operator) for user in every_row()["users"]]
    assert users == [(who_is(client), True, True), (who_is(grace), True, False)]


@site_with(oidc_client_secret="wrong")
def test_a_wrong_secret_or_a_refusal_is_explained(client, sign_on, caplog):
    assert (sign_on(client).status_code, "invalid_client" in caplog.records[-1].cause) == (400, True)
    state = parse_qs(urlsplit(client.get("/sign-on").location).query)["state"][0]
    assert "did not sign you in" in client.get(f"/sign-on/callback?state={state}&error=access_denied").text


@site_with(oidc_issuer="http://127.0.0.1/faulty")
def test_no_faulty_answer_signs_anyone_in(client, settings):
    """A sound provider sends none of these, so this one is a mock."""
    issuer, key = settings.oidc_issuer, ECKey.generate_key(parameters={"kid": "one"})
    description = {name: f"{issuer}/{name}" for name in ("authorization_endpoint", "token_endpoint", "jwks_uri")}
    description |= {"issuer": issuer, "id_token_signing_alg_values_supported": ["ES256", "HS256", "none"]}

    def answer(mock, signer=key, alg="ES256", reply=None, **changed):
        asked = parse_qs(urlsplit(client.get("/sign-on").location).query)
        claims = {"iss": issuer, "sub": "zoe", "aud": "lab", "nonce": asked["nonce"][0]}
        claims |= {"iat": int(time.time()), "exp": int(time.time()) + 600} | changed
        id_token = jwt.encode({"alg": alg, "kid": "one"}, claims, signer, algorithms=[alg])
        token = {"access_token": "a", "token_type": "Bearer", "id_token": id_token}
        mock.upsert("POST", description["token_endpoint"], **reply or {"json": token})
        return client.get("/sign-on/callback", query_string={"state": asked["state"][0], "code": "c"}).status_code

    with responses.RequestsMock() as mock:
        for reply in ({"status": 503}, {"body": "<html>"}, {"json": []}, {"json": description | {"issuer": "other"}}):
            mock.upsert("GET", f"{issuer}/.well-known/openid-configuration", **reply)
            assert client.get("/sign-on").status_code == 502
        mock.upsert("GET", f"{issuer}/.well-known/openid-configuration", json=description)
        mock.get(description["jwks_uri"], json={"keys": [key.as_dict(private=False)]})
        for fault in (
            {"signer": ECKey.generate_key()},
            {"signer": OctKey.import_key(key.as_pem(private=False).hex()), "alg": "HS256"},
            *({"iss": "http://127.0.0.1/other"}, {"aud": "other"}, {"exp": 1}, {"nonce": "old"}),
            *({"sub": ""}, {"sub": "\0"}, {"sub": 7}),
            *({"reply": {"json": body}} for body in ({"access_token": "a"}, {"id_token": 7}, [])),
        ):
            assert (answer(mock, **fault), who_is(client)) == (400, None), fault
        assert answer(mock, reply={"status": 500}) == 502
        assert answer(mock) == 302


@site_with(url=None)
def test_a_student_joins_a_class_in_a_browser(app_url, page, provider, allowed_console_errors, assert_accessible):
    allowed_console_errors.append("fonts.googleapis.com")  # The provider's own page asks for it, and is refused.
    code = create_class("Networks", "UTC", []).join_code
    db.commit()
    provider.describe("zoe", **ZOE)
    page.goto(f"{app_url}/join/{code}")
    page.get_by_role("link", name="Sign in with your school's account").click()
    page.fill("[name=login]", "zoe")
    page.fill("[name=password]", "any")
    page.get_by_role("button", name="Sign-in").click()
    page.get_by_role("button", name="Continue").click()
    page.get_by_role("button", name="Join the class").click()
    page.get_by_role("link", name="Account").click()
    assert_accessible(page)
    page.get_by_label("I want to delete my account").check()
    page.get_by_role("button", name="Delete my account").click()
    page.get_by_text("Your account and all its work are deleted.").wait_for()
    assert every_row()["identities"] == []
