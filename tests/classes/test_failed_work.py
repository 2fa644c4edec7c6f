"""Submissions that a broken check kept from being graded: who hears of them, and who may run them again."""

import pytest

from course_app.grading.queue.worker import Worker
from tests.classes.school import words
from tests.fixtures.site import on_both_databases
from tests.grading.queue.fixtures import Api, drain
from tests.workbench.small_course import CHECKS, write_course

HIDDEN = "the hidden check's own words"


@pytest.fixture
def course_folder(tmp_path):
    write_course(folder := tmp_path / "course")
    broken = f"raise LookupError({HIDDEN!r}, run.result)"
    (folder / "exercises/fetch/checks.py").write_text(
        f"{CHECKS}\n\n@check(hidden=True)\ndef broken(run):\n    {broken}\n"
    )
    return folder


@pytest.fixture
def hand_in(app, token_for, settings, grader):
    """Submits code that returns the user's name. Returns a function that reads the submission's status."""

    def hand_in(user):
        api = Api(app, token_for(user))
        submission = api.submit(f"def fetch(url):\n    return {user.name!r}\n", exercise="fetch").json["id"]
        drain(Worker(settings, grader))
        return lambda: api.status(submission)

    return hand_in


@on_both_databases
def test_an_instructor_sees_and_runs_again_only_their_own_students_work(
    client_for, taught, class_of, rival, make_user, hand_in
):
    ours, theirs, loner = (make_user(name=name) for name in ("Ours", "Theirs", "Loner"))
    taught.enrol(ours)
    other = class_of(rival)
    other.enrol(theirs)
    statuses = [hand_in(user) for user in (ours, theirs, loner)]
    operator = client_for(make_user(is_instructor=True, is_operator=True))

    def quoted(client):
        page = client.get("/queue").text
        return [user.name for user in (ours, theirs, loner) if user.name in page]

    assert (quoted(taught.client), quoted(operator)) == (["Ours"], ["Ours", "Theirs", "Loner"])
    for path in ("/queue/run-again/2", "/queue/run-again"):
        taught.client.post(path)
    assert [status() for status in statuses] == ["queued", "error", "error"]
    assert "Submission 1" not in words(other.client.get("/queue"))

    operator.post("/queue/run-again")
    assert [status() for status in statuses] == ["queued"] * 3
    assert operator.get(taught.path).status_code == 404


def test_the_gradebook_says_that_it_leaves_such_work_out(in_process, taught, learner, make_user, hand_in):
    taught.enrol(learner)
    for user in (learner, make_user()):
        hand_in(user)
    assert "1 submission could not be graded" in words(taught.get("/gradebook"))
    assert "1 submission that could not be graded" in in_process("gradebook", "Networks").stderr


def test_a_learners_export_does_not_quote_the_broken_check(client_for, learner, hand_in):
    hand_in(learner)
    export = client_for(learner).get("/account/export")
    assert export.json["queue_errors"] and HIDDEN not in export.text
