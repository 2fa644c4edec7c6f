"""A reset link opens a whole account, so each way of getting one for somebody else's is tried."""

import pytest

from tests.classes.school import words
from tests.fixtures.site import PASSWORD, on_both_databases


@on_both_databases
def test_an_instructor_resets_their_own_students_password(client, taught, learner):
    client.post(taught.reset_link(taught.enrol(learner)), data={"password": "a brand new password"})
    assert client.get("/api/login").json["user"] == learner.id


def test_two_classes_of_one_instructor_are_no_obstacle(taught, class_of, instructor, learner):
    class_of(instructor, "Databases").enrol(learner)
    assert taught.reset_link(taught.enrol(learner))


def test_listing_an_address_gives_neither_its_account_nor_its_work(client, taught, make_user, submit):
    victim = make_user("victim@example.test")
    submit(victim)
    invitation = taught.invite(victim.email)
    page = f"/students/{taught.students()[0].id}"
    assert taught.reset_link(page) is None

    form = {"name": "Pretender", "email": victim.email, "password": "the instructor's choice", "take_address": "1"}
    client.post(invitation, data=form)
    client.post(taught.reset_link(page), data={"password": "the instructor's second"})
    assert client.get("/api/login").json["user"] != victim.id
    assert taught.table()[0]["passed"] == "0"


def test_an_account_that_the_operator_listed_must_join_first(in_process, tmp_path, taught, make_user):
    student = make_user(vouched=True)
    (tmp_path / "roster.csv").write_text(f"email\n{student.email}")
    in_process("roster", "import", "Networks", tmp_path / "roster.csv")
    assert taught.reset_link(f"/students/{taught.students(user_id=student.id)[0].id}") is None
    assert taught.reset_link(taught.enrol(student))


def test_an_instructor_who_joins_a_class_cannot_be_reset(taught, rival):
    page = taught.enrol(rival)
    assert taught.reset_link(page) is None
    assert "This is an instructor's account" in words(taught.get(page))


def test_a_student_of_two_instructors_is_reset_by_neither(taught, class_of, rival, instructor, learner):
    other = class_of(rival)
    here, there = taught.enrol(learner), other.enrol(learner)
    assert (taught.reset_link(here), other.reset_link(there)) == (None, None)
    other.post("/instructors", email=instructor.email)
    assert other.reset_link(there) is None  # Sharing one's own class gains nothing.


@pytest.mark.parametrize("change", ["joins another", "is removed", "leaves", "class deleted", "instructor removed"])
def test_a_link_dies_with_the_right_to_issue_it(
    client, client_for, taught, class_of, rival, instructor, learner, change
):
    taught.post("/instructors", email=rival.email)
    page = taught.enrol(learner)
    link = taught.reset_link(page)
    assert client.get(link).status_code == 200
    {
        "joins another": lambda: class_of(rival).enrol(learner),
        "is removed": lambda: taught.post(f"{page}/remove"),
        "leaves": lambda: client_for(learner).post(f"{taught.path}/leave"),
        "class deleted": lambda: taught.post("/delete", confirm="Networks"),
        "instructor removed": lambda: taught.post(f"/instructors/{instructor.id}/remove"),
    }[change]()
    assert client.get(link).status_code == 404


def test_a_link_ends_with_the_account_of_the_instructor_who_made_it(client, taught, learner, rival):
    taught.post("/instructors", email=rival.email)
    link = taught.reset_link(taught.enrol(learner))
    assert client.get(link).status_code == 200
    taught.client.post("/account/delete", data={"confirm": PASSWORD})
    assert client.get(link).status_code == 404
