import pytest

from tests.classes import school
from tests.fixtures.forms import form_of
from tests.fixtures.site import PASSWORD, sign_in, who_is

course_folder, class_of, taught = school.course_folder, school.class_of, school.taught
ODD = ' <b>"Zoë" '


def test_every_refused_form_keeps_exactly_what_was_entered(client, taught, learner):
    week, home = taught.assign("2027-11-06", ["fetch", "again"]), taught.path
    other_week = taught.assign("2027-11-13", ["wait"], "Week 2")
    student, invitation = home + taught.enrol(learner), taught.invite("zoe@example.test", "Zoë")
    teacher = taught.client
    for browser, page, action, entered in (
        (client, "/sign-up", None, {"name": ODD, "email": " NO address", "password": PASSWORD}),
        (client, "/sign-in", None, {"email": " ADA@example.test", "password": "a wrong guess"}),
        (client, f"/join/{taught.code}", None, {"name": "", "email": "a@example.test", "password": PASSWORD}),
        (client, invitation, None, {"name": "", "password": PASSWORD}),
        (client, taught.invite(learner.email), None, {"name": ODD, "password": "short"}),
        (teacher, "/account", "/tokens", {"label": ODD * 30}),
        (teacher, "/classes", None, {"name": ODD, "time_zone": ""}),
        (teacher, f"{home}/settings", None, {"name": "", "time_zone": "utc", "is_open": []}),
        (teacher, f"{home}/settings", "/instructors", {"email": "Nobody@example.test"}),
        (teacher, f"{home}/settings", "/delete", {"confirm": ODD}),
        (teacher, f"{home}/roster", None, {"typed": "\nno address </textarea>"}),
        (teacher, f"{home}/assignments/{week}", None, {"name": "", "due": "", "exercises": ["again"]}),
        (teacher, f"{home}/assignments/{week}", None, {"name": ODD, "exercises": []}),
        (teacher, student, f"/extensions/{week}", {"days": "2", "until": "2028-01-01T10:00"}),
    ):
        form = form_of(browser.get(page), action)
        reply = form.send(browser, **entered)
        assert (reply.status_code, reply.text.count('role="alert"')) == (422, 1), form.action
        sent = {name: value if isinstance(value, list) else [value] for name, value in form.filled(**entered).items()}
        shown = form_of(reply, form.action).values
        for name in sent.keys() - {"csrf_token", "form_key"}:
            assert shown.getlist(name) == ([""] if name == "password" else sent[name]), (form.action, name)
    assert form_of(reply, f"/extensions/{other_week}").values["days"] == ""


def test_one_refused_form_leaves_its_neighbours_as_they_were(taught):
    reply = form_of(taught.get("/settings"), "/instructors").send(taught.client, email="nobody")
    settings = form_of(reply, "/settings").values
    assert (settings["name"], settings["is_open"]) == ("Networks", "on")


def test_a_wrong_class_code_comes_back_as_typed(client):
    assert 'value="abcd-efgh"' in client.get("/join?code=abcd-efgh").text


@pytest.mark.parametrize("since", ["signed out", "signed in again", "cookie lost", "someone else signed in"])
def test_signing_out_works_in_a_stale_tab(client, learner, instructor, since):
    sign_in(client, learner.email)
    stale = form_of(client.get("/account"), "/sign-out")
    client.delete_cookie("retrylab") if since == "cookie lost" else client.post("/sign-out")
    if since != "signed out":
        sign_in(client, (instructor if since == "someone else signed in" else learner).email)
    assert stale.send(client).status_code == 302
    assert who_is(client) is None


def test_a_stale_tab_acts_only_for_the_account_that_opened_it(client, learner, instructor):
    sign_in(client, learner.email)
    stale = form_of(client.get("/account"), "/tokens")
    sign_in(client, instructor.email)
    assert stale.send(client, label="Laptop").status_code == 403
    sign_in(client, learner.email)
    assert stale.send(client, label="Laptop").status_code == 200


def test_a_token_from_someone_elses_page_signs_nobody_out(client, client_for, learner, instructor):
    victim = client_for(learner)
    for page in (client.get("/sign-in"), client_for(instructor).get("/sign-in")):
        assert victim.post("/sign-out", data=form_of(page).filled(), csrf=False).status_code == 403
