import time

import jwt
import pytest
from click.testing import CliRunner

from course_app.campus.lti import handshake, signatures
from course_app.campus.lti.claims import LTI
from course_app.cli import main
from tests.campus.lti.lms import CLIENT_ID, TOOL, Lms, loaded_pair
from tests.classes.school import words
from tests.fixtures.site import environment_for, who_is


@pytest.fixture
def lti(settings):
    return lambda *arguments: CliRunner().invoke(main, ["lti", *arguments], env=environment_for(settings))


def assert_refused(page, reason):
    assert (page.status_code, reason in words(page), who_is(page.browser)) == (400, True, None), words(page)


def test_a_launch_with_a_wrong_claim_is_refused_with_its_reason(campus):
    now = int(time.time())
    for claims, reason in [
        ({"iat": now - 400, "exp": now - 100}, "has expired"),
        ({"iat": now + 400, "exp": now + 700}, "Check the clocks"),
        ({"iss": "https://other.test"}, "another issuer"),
        ({"aud": "other"}, "another tool"),
        ({"aud": [CLIENT_ID, "other"], "azp": "other"}, "another tool"),
        ({f"{LTI}deployment_id": "2"}, "deployment 2"),
        ({f"{LTI}target_link_uri": "https://other.test/lessons/asking"}, "another site"),
        ({f"{LTI}version": "1.1"}, "not a launch of LTI 1.3"),
        ({f"{LTI}message_type": "LtiSubmissionReviewRequest"}, "not a launch of LTI 1.3"),
        ({f"{LTI}resource_link": None}, "which link"),
        ({"sub": ""}, "not a launch of LTI 1.3"),
        ({"name": "\ud800"}, "not a launch of LTI 1.3"),
    ]:
        campus.lms.changed_claims = claims
        assert_refused(campus.launch("ada"), reason)
    campus.lms.changed_claims = {}
    assert_refused(campus.launch("ada", "choose"), "Only an instructor")


def test_only_the_platforms_signature_counts(campus):
    browser, form = campus.begin("ada")
    claims = jwt.decode(form["id_token"], options={"verify_signature": False})
    header = {"kid": jwt.get_unverified_header(form["id_token"])["kid"]}
    keys = {"RS256": loaded_pair(1)[1], "HS256": jwt.Key.load("a secret " * 4, "HS256"), "none": None}
    for token in [*(jwt.encode(claims, key, name, header) for name, key in keys.items()), "é.é.é", "W10.W10.W10"]:
        assert_refused(campus.finish(browser, form | {"id_token": token}), "valid signature")
    assert campus.finish(browser, form).status_code == 200


def test_a_launch_works_once_and_only_in_the_browser_that_began_it(campus, client, monkeypatch):
    browser, form = campus.begin("ada")
    _, second = campus.begin("ada", browser=browser)
    assert_refused(campus.finish(client, form), "did not begin in this browser")
    assert_refused(campus.finish(browser, form | {"state": second["state"]}), "nonce")

    cookie = browser.get_cookie(f"lti-{form['state']}")
    accepted = browser.post("/lti/launch", data=form, csrf=False)
    assert (client.get(accepted.location).status_code, who_is(client)) == (400, None)
    assert browser.get(accepted.location).status_code == 302
    client.set_cookie(cookie.key, cookie.value)
    assert_refused(campus.finish(client, form), "used already")
    assert (client.get(accepted.location).status_code, who_is(client)) == (400, None)

    monkeypatch.setattr(handshake, "HANDSHAKE_SECONDS", -1)
    assert "has expired" in words(campus.finish(browser, second))


def test_only_the_pages_that_a_platform_opens_can_be_framed_and_they_leave_the_session_alone(campus, client):
    url = campus.lms.login_url("ada")
    in_frame, refusal = client.get(url, headers={"Sec-Fetch-Dest": "iframe"}), client.post("/lti/launch", csrf=False)
    for reply in (in_frame, refusal):
        assert reply.headers["Content-Security-Policy"].endswith("frame-ancestors *")
        assert "Set-Cookie" not in reply.headers
    assert 'target="_blank"' in in_frame.text
    landed = campus.launch("grace", "choose")
    for reply in (landed, landed.history[1], client.get("/"), client.get("/lti/jwks"), client.get("/lti/none")):
        assert reply.headers["Content-Security-Policy"].endswith("frame-ancestors 'none'")
    assert client.get(url.replace(CLIENT_ID, "other")).status_code == 400
    secure = client.post("/lti/login", data={"iss": campus.lms.url, "login_hint": "1"}, base_url="https://localhost")
    assert {"Secure", "HttpOnly", "SameSite=None"} <= set(secure.headers["Set-Cookie"].split("; "))


def test_keys_rotate_on_both_sides(campus, client, lti):
    def published():
        return [key["kid"] for key in client.get("/lti/jwks").json["keys"] if "d" not in key]

    def signing():
        campus.link(lesson="asking")
        return jwt.get_unverified_header(campus.reply)["kid"]

    upcoming, first = published()
    assert signing() == first
    browser, under_old_key = campus.begin("ada")
    campus.lms.key = 1
    lti("rotate-keys")
    assert (signing(), published()[1:]) == (upcoming, [upcoming, first])
    assert_refused(campus.finish(browser, under_old_key), "valid signature")
    before = published()
    lti("rotate-keys", "--drop-all")
    assert signing() in set(published()) - set(before) and not set(published()) & set(before)

    signatures._keys.clear()
    campus.lms.stop()
    assert_refused(campus.launch("ada"), "could not be read")


def test_the_operator_adds_lists_and_removes_a_platform(campus, lti):
    def add(deployment, **changed):
        options = [f"--{name.replace('_', '-')}={url}" for name, url in (campus.lms.addresses | changed).items()]
        return lti("add", campus.lms.url, "--client-id", CLIENT_ID, "--deployment", deployment, *options)

    assert "https://" in add("2", jwks_url="http://lms.example.test/jwks").stderr
    assert "/lti/launch" in add("2").stdout
    campus.open_class()
    assert lti("list").stdout == f"{campus.lms.url}\t{CLIENT_ID}\t1,2\t1\n"
    assert [lti("remove", campus.lms.url).exit_code for _ in range(2)] == [0, 2]
    assert campus.app.test_client().get(campus.lms.login_url("ada")).status_code == 400


def test_a_platform_registers_itself_once_with_the_operators_link(client, lti):
    path = lti("invite").stdout.strip().removeprefix("http://127.0.0.1:8000")
    with Lms("http://localhost") as lms:
        query = {"openid_configuration": f"{lms.url}/configuration", "registration_token": "once"}
        assert client.get("/lti/register/guess", query_string=query).status_code == 400
        assert "does not allow" in client.get(path, query_string=query | {"registration_token": "wrong"}).text
        lms.changed_configuration = {"issuer": "https://canvas.instructure.com"}
        assert (client.get(path, query_string=query).status_code, lms.registered) == (400, None)
        lms.changed_configuration = {}
        assert [client.get(path, query_string=query).status_code for _ in range(2)] == [200, 400]
    assert (
        lms.registered["redirect_uris"] == [lms.registered[TOOL]["target_link_uri"]] == ["http://localhost/lti/launch"]
    )
    assert lti("list").stdout == f"{lms.url}\t{CLIENT_ID}\t1\t0\n"
