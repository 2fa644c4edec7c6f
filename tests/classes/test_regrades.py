from datetime import UTC, datetime

import pytest

from course_app.app import create_app
from course_app.grading.queue.worker import Worker
from tests.classes.school import words
from tests.fixtures.forms import form_of
from tests.fixtures.site import on_both_databases
from tests.grading.queue.fixtures import drain
from tests.workbench.small_course import CHECKS, HASTY, RIGHT


@pytest.fixture
def grade_queue(settings, grader):
    return lambda: drain(Worker(settings, grader))


@on_both_databases
def test_a_regrade_previews_then_changes_only_this_class_and_keeps_earlier_verdicts(
    client_for, taught, make_user, submit, grade_queue
):
    lucky, wronged, steady, outsider = (make_user(name=name) for name in ("Lucky", "Wronged", "Steady", "Outsider"))
    page, _, _ = (taught.enrol(user) for user in (lucky, wronged, steady))
    submit(lucky, code=HASTY)
    submit(wronged, code=RIGHT, failing=["secret_check"])
    submit(steady, code=RIGHT)
    submit(outsider, code=HASTY)
    before = taught.table()

    assert "0 of 3 submissions graded again" in words(taught.post("/regrades", exercise="fetch"))
    assert "still running" in words(taught.post("/regrades/1/apply"))
    grade_queue()
    preview = words(taught.post("/regrades", exercise="fetch"))
    assert "2 students would change" in preview
    assert [name for name in ("Lucky", "Wronged", "Steady", "Outsider") if name in preview] == ["Lucky", "Wronged"]
    assert taught.table() == before
    assert "Failed" not in words(taught.get(f"{page}/exercises/fetch"))

    taught.post("/regrades/1/apply")
    assert [row["fetch"] for row in taught.table()] == ["attempted", "passed", "passed"]
    assert client_for(outsider).get("/api/progress").json["exercises"] == {"fetch": "passed"}
    assert "Does not count Passed" in words(taught.get(f"{page}/exercises/fetch"))


def test_a_regrade_cannot_touch_someone_who_has_left(client_for, taught, learner, submit, grade_queue):
    page = taught.enrol(learner)
    submit(learner, code=HASTY)
    taught.post("/regrades", exercise="fetch")
    grade_queue()
    taught.post(f"{page}/remove")
    assert "has left the class" in words(taught.post("/regrades/1/apply"))
    assert "Nothing has changed" in words(taught.post("/regrades/1/discard"))
    assert client_for(learner).get("/api/progress").json["exercises"] == {"fetch": "passed"}


def test_a_script_previews_and_applies(retrylab, taught, learner, submit, grade_queue):
    taught.enrol(learner)
    submit(learner, code=HASTY)
    taught.post("/regrades", exercise="fetch")
    grade_queue()
    assert retrylab("class", "regrade", "Networks", "fetch").stdout.endswith("\tnot passed\n")
    assert taught.table()[0]["fetch"] == "passed"
    retrylab("class", "regrade", "Networks", "fetch", "--apply")
    assert taught.table()[0]["fetch"] == "attempted"


@pytest.fixture
def regrade(grade_queue):
    """Runs a regrade of `fetch` in a class and applies it. Returns the words of its preview."""

    def regrade(taught):
        taught.post("/regrades", exercise="fetch")
        grade_queue()
        preview = taught.post("/regrades", exercise="fetch")
        assert "now count" in words(taught.client.post(f"{preview.request.path}/apply", follow_redirects=True))
        return words(preview)

    return regrade


@on_both_databases
def test_another_class_keeps_a_pass_until_it_regrades_too(
    client_for, taught, class_of, rival, learner, submit, regrade
):
    other = class_of(rival, "Other")
    taught.enrol(learner)
    page = other.enrol(learner)
    submit(learner, code=f"# the first pass\n{HASTY}")
    submit(learner, failing=["secret_check"])

    regrade(taught)
    assert (taught.table()[0]["fetch"], other.table()[0]["fetch"]) == ("attempted", "passed")
    assert client_for(learner).get("/api/progress").json["exercises"] == {"fetch": "attempted"}
    work = other.get(f"{page}/exercises/fetch").text
    assert "the first pass" in work and "The pass counts here until" in work
    assert "1 with an older version" in words(other.get("/regrades"))

    assert "1 student would change" in regrade(other)
    assert other.table()[0]["fetch"] == taught.table()[0]["fetch"] == "attempted"
    assert "older version" not in words(other.get("/regrades"))


def test_a_regrade_makes_nobody_late_in_another_class(taught, class_of, rival, learner, submit, regrade):
    other = class_of(rival, "Other")
    for each in (taught, other):
        each.enrol(learner)
        each.assign("2020-03-01")
    submit(learner, code=HASTY, at=datetime(2020, 2, 1, tzinfo=UTC))
    submit(learner, code=RIGHT, at=datetime(2020, 4, 1, tzinfo=UTC))

    regrade(taught)
    assert (taught.table()[0]["fetch"], other.table()[0]["fetch"]) == ("late", "passed")


def test_applying_an_old_regrade_again_drops_no_kept_pass(taught, class_of, rival, learner, submit, regrade):
    other = class_of(rival, "Other")
    for each in (taught, other):
        each.enrol(learner)
    regrade(other)
    submit(learner, code=HASTY)
    regrade(taught)

    other.post("/regrades/1/apply")
    assert other.table()[0]["fetch"] == "passed"


def test_a_preview_after_the_checks_change_again_starts_afresh(app, settings, taught, learner, submit, grade_queue):
    taught.enrol(learner)
    submit(learner, code=HASTY)
    taught.post("/regrades", exercise="fetch")
    grade_queue()
    assert "1 student would change" in words(taught.post("/regrades", exercise="fetch"))

    (settings.course / "exercises/fetch/checks.py").write_text(CHECKS.replace(">= 7", ">= 0.5"))
    app.extensions["course"] = create_app(settings).extensions["course"]
    taught.post("/regrades", exercise="fetch")
    grade_queue()
    assert "0 students would change" in words(taught.post("/regrades", exercise="fetch"))


@on_both_databases
def test_a_preview_never_leaves_out_someone_who_joined_since(taught, make_user, submit, grade_queue):
    early, late = make_user(), make_user()
    for user in (early, late):
        submit(user, code=HASTY)
    taught.enrol(early)
    taught.post("/regrades", exercise="fetch")
    grade_queue()
    taught.enrol(late)
    assert "Apply the new verdicts" not in words(taught.get("/regrades/1"))
    assert "Someone has joined the class" in words(taught.post("/regrades/1/apply"))
    form_of(taught.get("/regrades/1"), "/regrades").send(taught.client)
    grade_queue()
    assert "2 students would change" in words(taught.post("/regrades", exercise="fetch"))


def test_work_sent_during_a_regrade_does_not_keep_it_from_being_applied(taught, learner, submit, grade_queue):
    taught.enrol(learner)
    submit(learner, code=HASTY)
    taught.post("/regrades", exercise="fetch")
    grade_queue()
    submit(learner, failing=["secret_check"])
    assert "now count" in words(taught.post("/regrades/1/apply"))
