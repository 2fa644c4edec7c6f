"""An extension only grows, and stays with the person who was given it."""

import pytest
from sqlalchemy import select

from course_app.classes.models import Extension
from tests.classes.school import words
from tests.fixtures.forms import form_of
from tests.fixtures.site import on_both_databases

ZOE = "zoe@example.edu"


def extra_days(taught):
    """By address. The assignment is due on the first of a month."""
    emails = {student.id: student.email for student in taught.students()}
    return {emails[each.student_id]: each.due.day - 1 for each in taught.stored(select(Extension))}


def match(taught, user):
    unlisted, listed = taught.students(user_id=user.id)[0], taught.students(email=ZOE)[0]
    taught.post("/roster/match", pair=f"{unlisted.id}:{listed.id}")


def test_extending_never_shortens(in_process, taught, learner):
    extend = f"{taught.enrol(learner)}/extensions/{taught.assign('2027-11-01 20:00')}"
    taught.post(extend, days=2)
    taught.post(extend, days=1)
    assert "withdraw the extension first" in words(taught.post(extend, until="2027-11-03"))
    assert extra_days(taught) == {learner.email: 3}
    in_process("class", "extend", "Networks", "Week 1", learner.email, "--withdraw", "--days", 1)
    assert extra_days(taught) == {learner.email: 1}


@on_both_databases
@pytest.mark.parametrize("correction", ["undo", "invitation"])
@pytest.mark.parametrize(("zoe_before", "zoe_after", "zoe_keeps"), [(0, 0, 0), (1, 0, 1), (5, 0, 5), (0, 1, 4)])
def test_correcting_a_wrong_match_gives_each_their_own_extension(
    client_for, make_user, taught, learner, submit, correction, zoe_before, zoe_after, zoe_keeps
):
    week, link = taught.assign("2027-11-01"), taught.invite(ZOE)
    zoes_page = f"/students/{taught.students()[0].id}"
    taught.post(f"{taught.enrol(learner)}/extensions/{week}", days=3)
    submit(learner)
    taught.post(f"{zoes_page}/extensions/{week}", days=zoe_before)
    match(taught, learner)
    taught.post(f"{zoes_page}/extensions/{week}", days=zoe_after)

    if correction == "undo":
        form_of(taught.get(zoes_page), "/unmatch").send(taught.client)
        assert taught.invite(ZOE) == link
    else:
        client_for(make_user(ZOE)).post(link)
    assert extra_days(taught) == {learner.email: 3} | ({ZOE: zoe_keeps} if zoe_keeps else {})
    assert {row["email"]: row["fetch"] for row in taught.table()} == {learner.email: "passed", ZOE: ""}


@pytest.mark.parametrize(("who_returns", "expected"), [("the same account", {ZOE: 3}), ("another account", {})])
def test_after_a_matched_student_leaves_the_extension_waits_only_for_them(
    client_for, make_user, taught, learner, who_returns, expected
):
    link = taught.invite(ZOE)
    taught.post(f"{taught.enrol(learner)}/extensions/{taught.assign('2027-11-01')}", days=3)
    match(taught, learner)
    client_for(learner).post(f"{taught.path}/leave")
    client_for(learner if who_returns == "the same account" else make_user()).post(link)
    assert extra_days(taught) == expected


def test_undoing_in_a_stale_tab_spares_whoever_has_the_line_now(client_for, make_user, taught, learner):
    link, zoe = taught.invite(ZOE), make_user(ZOE)
    taught.enrol(learner)
    match(taught, learner)
    stale = form_of(taught.get(f"/students/{taught.students()[0].id}"), "/unmatch")
    client_for(zoe).post(link)
    assert stale.send(taught.client).status_code == 422
    assert taught.students(is_listed=True)[0].user_id == zoe.id
