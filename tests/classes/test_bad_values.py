"""No value in an address, a query or a form of the account and class pages may cause a server error."""

from urllib.parse import quote

import pytest

from course_app.accounts.models import Purpose
from course_app.platform.limits import limiter
from tests.fixtures.site import PASSWORD, csrf_token, on_both_databases

BAD = [
    "",
    "\0",
    "-1",
    "1:1",
    "2:2",
    "9" * 30,
    "9" * 5000,
    "²",
    "9999-12-31T23:59",
    "2027-11-06 25:00",
    "%",
    '"\r',
    "a@\0",
]
QUERY = ("code", "next", "q", "page", "show", "exercise", "submission", "verdict")
ACCOUNT = {"name": "Zoë", "email": "zoe@example.test", "password": PASSWORD}


@pytest.fixture(autouse=True)
def _unthrottled(app, monkeypatch):
    monkeypatch.setattr(limiter, "enabled", False)


@on_both_databases
def test_bad_values_get_an_answer(app, taught, make_user, token_for, client_for, learner, submit):
    link, student, week = taught.invite("zoe@example.test"), taught.enrol(learner), taught.assign("2199-12-30")
    submit(learner)
    home, teacher = taught.path, taught.client
    forms = [
        (None, "/sign-up", ACCOUNT),
        (None, "/sign-in", ACCOUNT),
        (None, f"/join/{taught.code}", ACCOUNT),
        (None, link, ACCOUNT | {"password": "short"}),
        (None, f"/password/{token_for(make_user(), Purpose.PASSWORD)}", {"password": PASSWORD}),
        (client_for(make_user(former_email="old@example.test")), "/account/address", {"email": ""}),
        (teacher, "/account/password", {"current": PASSWORD, "password": ""}),
        (teacher, "/account/tokens", {"label": ""}),
        (teacher, "/account/tokens/revoke", {"id": ""}),
        (teacher, "/account/delete", {"confirm": ""}),
        (teacher, "/classes", {"name": "B", "time_zone": "UTC"}),
        (teacher, f"{home}/instructors", {"email": ""}),
        (teacher, f"{home}/delete", {"confirm": ""}),
        (teacher, f"{home}/roster", {"typed": ""}),
        (teacher, f"{home}/roster/import", {"text": ""}),
        (teacher, f"{home}/roster/match", {"pair": ""}),
        (teacher, f"{home}/students/1/unmatch", {"account": ""}),
        (teacher, f"{home}{student}/extensions/{week}", {"days": "", "until": ""}),
        (teacher, f"{home}/assignments/{week}", {"name": "A", "due": "2027-11-06", "exercises": "fetch"}),
        (teacher, f"{home}/regrades", {"exercise": ""}),
        (teacher, f"{home}/settings", {"name": "B", "time_zone": "UTC"}),
    ]
    for browser, path, form in forms:
        browser = browser or app.test_client()
        headers = {"X-CSRFToken": csrf_token(browser)}
        for name in form:
            for bad in BAD:
                assert browser.post(path, data=form | {name: bad}, headers=headers, csrf=False).status_code < 500

    work = f"{home}{student}/exercises"
    for bad in BAD:
        for page in ("/join", "/sign-up", home, f"{home}/gradebook", f"{home}/insights", f"{work}/fetch"):
            assert teacher.get(page, query_string=dict.fromkeys(QUERY, bad)).status_code < 500
        assert teacher.get(f"{work}/fetch", query_string={"verdict": bad}).status_code == 200
        for parent in ("/join", "/invitations", "/password", "/setup", f"{home}/students", f"{home}/regrades", work):
            assert teacher.get(f"{parent}/{quote(bad)}x").status_code == 404


@pytest.mark.parametrize("pair", ["1:1", "2:2", "1:2", "2", "", "2:1:1"])
def test_a_pair_that_is_no_match_is_refused(taught, learner, pair):
    taught.invite("zoe@example.test")
    taught.enrol(learner)
    assert taught.post("/roster/match", pair=pair).status_code == 422
    assert len(taught.students()) == 2
