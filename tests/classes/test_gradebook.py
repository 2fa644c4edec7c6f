from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import event

from course_app.app import create_app
from course_app.grading.models import Submission
from course_app.platform.storage.database import db
from tests.classes.school import new_york, words
from tests.fixtures.site import on_both_databases


@on_both_databases
def test_late_work_is_accepted_and_marked_by_its_time_of_submission(taught, learner, submit):
    taught.enrol(learner)
    taught.assign("2020-03-01 20:00", ["fetch", "again", "wait"])
    submit(learner, "fetch", at=new_york("2020-03-01 20:00:59"))  # and graded only today
    submit(learner, "fetch")
    submit(learner, "again", failing=["secret_check"], at=new_york("2020-03-01 12:00"))
    submit(learner, "again", at=new_york("2020-03-01 20:01"))
    submit(learner, "wait", failing=["secret_check"])
    assert taught.table() == [
        {"email": learner.email, "name": learner.name, "status": "joined by code", "passed": "2"}
        | {"Week 1 (on time)": "1", "Week 1 (late)": "1", "fetch": "passed", "again": "late", "wait": "attempted"}
        | {"Week 1 (points)": "26.67"}
    ]
    assert "26.67 2 of 3, overdue 10 Passed 10 Late 6.67 66%" in words(taught.get("/gradebook?show=1"))


@on_both_databases
def test_an_extension_across_a_clock_change_does_not_end_an_hour_early(taught, learner, make_user, submit):
    week, classmate = taught.assign("2027-11-06 20:00"), make_user(name="Zed")
    page = taught.enrol(learner)
    taught.enrol(classmate)
    assert "until Sun 7 Nov 2027, 20:00 EST" in words(taught.post(f"{page}/extensions/{week}", days=1))
    for user in (learner, classmate):
        submit(user, at=new_york("2027-11-07 19:30"))
    assert [row["fetch"] for row in taught.table()] == ["passed", "late"]
    taught.post(f"{page}/extensions/{week}/delete")
    assert [row["fetch"] for row in taught.table()] == ["late", "late"]


def test_an_extension_never_shortens_the_time(taught, learner, submit):
    week, page = taught.assign("2020-03-01"), taught.enrol(learner)
    assert "must end after" in words(taught.post(f"{page}/extensions/{week}", until="2020-02-01"))
    taught.post(f"{page}/extensions/{week}", days=1)
    taught.post(f"/assignments/{week}", name="Week 1", due="2020-03-10", exercises="fetch")
    submit(learner, at=new_york("2020-03-05"))
    assert taught.table()[0]["fetch"] == "passed"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"name": "week 1"}, "already has an assignment"),
        ({"due": "11/06/2027"}, "not a due date"),
        ({"exercises": []}, "at least one"),
        ({"exercises": "nothing"}, "no exercise 'nothing'"),
        ({"exercises": "fetch"}, "already part of Week 1"),
    ],
)
def test_a_bad_assignment_is_refused_and_the_form_keeps_its_text(taught, change, cause):
    taught.assign("2027-11-06")
    form = {"name": "Week 2", "due": "2027-11-13", "exercises": "wait"} | change
    page = taught.post("/assignments/new", **form)
    assert (page.status_code, cause in words(page), form["name"] in page.text) == (422, True, True)


def test_a_learner_sees_their_own_due_date_wherever_they_work(client_for, taught, learner, make_user):
    week, classmate = taught.assign("2199-03-01 20:00"), make_user()
    taught.post(f"{taught.enrol(learner)}/extensions/{week}", days=2)
    taught.enrol(classmate)
    for path in ("/classes", "/exercises/fetch", "/"):
        assert "3 Mar 2199, 20:00" in words(client_for(learner).get(path))
        assert "1 Mar 2199, 20:00" in words(client_for(classmate).get(path))


def test_the_csv_opens_in_excel_and_no_cell_runs(taught, make_user):
    taught.enrol(make_user("-a@example.test", name="=HYPERLINK(1)"))
    taught.invite("b@example.test", "@SUM(1);=2")
    taught.assign("2027-11-06", title="+Núñez")
    for path in ("/gradebook.csv", "/invitations.csv"):
        assert taught.get(path).data.startswith(b"\xef\xbb\xbf")
        cells = [cell for row in taught.table(path) for pair in row.items() for cell in pair]
        assert not [part for cell in cells for part in cell.split(";") if part.startswith(tuple("=+-@"))]
    assert "'+Núñez (late)" in taught.table()[0]


def test_grades_follow_ids_through_renumbering_deleting_and_restoring(app, settings, taught, learner, submit):
    taught.enrol(learner)
    taught.assign("2199-01-01", ["wait"])
    submit(learner, "wait")
    before, lessons, exercise = taught.table(), settings.course / "lessons", settings.course / "exercises/wait"
    for old, new in [
        (lessons / "02-waiting.md", lessons / "00-waiting.md"),
        (exercise, settings.data / "away"),
        (settings.data / "away", exercise),
    ]:
        old.rename(new)
        app.extensions["course"] = create_app(settings).extensions["course"]
        assert taught.table() == before
        assert all(taught.get(path).status_code == 200 for path in ("/gradebook", "/assignments/1", "/insights"))


def test_work_still_in_the_queue_is_announced(app_context, taught, learner):
    page = taught.enrol(learner)
    db.add(Submission(user_id=learner.id, exercise="fetch", code=""))
    db.commit()
    assert "1 submission still to be graded" in words(taught.get("/gradebook"))
    assert "waiting to be graded" in words(taught.get(f"{page}/exercises/fetch"))


@on_both_databases
def test_insights_count_only_this_class_and_name_who_is_stuck(taught, make_user, submit):
    trying, quiet, fresh, done, outsider = (make_user(name=n) for n in ("Trying", "Quiet", "Fresh", "Done", "Outsider"))
    for user in (trying, quiet, fresh, done):
        taught.enrol(user)
    for user in [trying] * 5 + [done] * 5 + [outsider] * 6 + [fresh]:
        submit(user, failing=["obeys_retry_after"])
    submit(quiet, failing=["secret_check"], at=datetime.now(UTC) - timedelta(days=4))
    submit(done)
    stuck, _, rest = words(taught.get("/insights")).partition("Checks that fail most")
    assert [user.name for user in (trying, quiet, fresh, done, outsider) if user.name in stuck] == ["Trying", "Quiet"]
    assert "5 Obeys retry after" in stuck
    assert "Obeys retry after Fetch 3 2 11 Secret check Fetch 1 1 1" in rest
    assert "Fetch 1 of 4 3.2" in rest


def test_the_number_of_queries_does_not_grow_with_the_class(app, taught, make_user, submit):
    paths = ["", "/gradebook", "/gradebook?show=exercises", "/gradebook.csv", "/insights", "/assignments", "/regrades"]
    statements = []
    event.listen(app.extensions["engine"], "before_cursor_execute", lambda *details: statements.append(details[2]))

    def queries_after_adding(exercise, students):
        week = taught.assign("2020-01-01", [exercise], title=exercise)
        for user in (make_user() for _ in range(students)):
            taught.post(f"{taught.enrol(user)}/extensions/{week}", days=1)
            submit(user, exercise, failing=["secret_check"], at=new_york("2020-01-01"))
        counts = []
        for path in paths:
            statements.clear()
            assert taught.get(path).status_code == 200
            counts.append(len(statements))
        return counts

    assert queries_after_adding("fetch", 1) == queries_after_adding("wait", 10)


def test_a_mark_opens_the_submission_that_earned_it_and_no_one_elses(taught, learner, make_user, submit):
    work = f"{taught.enrol(learner)}/exercises/fetch"
    submit(learner, code="first pass")
    later = submit(learner, code="later failure", failing=["secret_check"])
    assert "first pass" in taught.get(work).text
    assert "later failure" in taught.get(f"{work}?submission={later.id}").text
    assert taught.get(f"{work}?submission={submit(make_user()).id}").status_code == 404
