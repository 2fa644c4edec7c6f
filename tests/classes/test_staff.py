from zipfile import is_zipfile

from sqlalchemy import select

from course_app.classes.models import Assignment
from tests.classes.school import words


def test_an_address_that_anyone_could_have_typed_makes_no_assistant(client_for, taught, learner):
    assert "anyone could have signed up" in words(taught.post("/assistants", email=learner.email))
    assert "joined from the roster" in words(taught.post(f"{taught.enrol(learner)}/assistant"))
    assert client_for(learner).get(f"{taught.path}/gradebook").status_code == 403


def test_an_invited_student_becomes_an_assistant_whose_account_no_instructor_can_open(
    client_for, taught, class_of, instructor, rival, learner
):
    other, assistant = class_of(rival), client_for(learner)
    assistant.post(taught.invite(learner.email))
    taught.post(f"/students/{taught.students()[0].id}/assistant")
    assert (taught.students(), assistant.get(f"{taught.path}/gradebook").status_code) == ([], 200)
    assert assistant.post(f"/join/{taught.code}").status_code == 422
    assert other.reset_link(other.enrol(learner)) is None
    assert "needs an instructor" in words(taught.post(f"/instructors/{instructor.id}/remove"))


def test_comments_pass_between_the_staff_and_the_student_of_one_class(
    client_for, taught, class_of, rival, learner, submit
):
    other, student = class_of(rival), client_for(learner)
    work, others_view = (f"{each.enrol(learner)}/exercises/fetch" for each in (taught, other))
    submission = submit(learner, code="first = 1\nsecond = 2")
    refused = taught.post(f"{work}/comments", submission=submission.id, text="Kept words", line=3)
    assert "from 1 to 2" in words(refused) and "Kept words" in refused.text
    taught.post(f"{work}/comments", submission=submission.id, text="Why <b>two</b>?", line=2)
    assert "Why <b>two</b>?" in words(student.get("/classes"))
    own_view = f"{taught.path}/submissions/{submission.id}"
    thread = words(student.post(f"{own_view}/comments", data={"text": "It is even.", "line": 2}, follow_redirects=True))
    assert thread.index("Line 2 second = 2") < thread.index("Why <b>two</b>?") < thread.index("It is even.")
    assert "Awaits an answer" in words(taught.get("/comments"))
    assert "It is even." not in other.get(others_view).text


def test_a_new_term_has_the_same_rules_on_shifted_dates(taught, learner):
    taught.enrol(learner)
    taught.post("/sections", student=taught.students()[0].id, new_section="Evening")
    taught.assign("2027-09-06 20:00")
    exam = taught.assign("2027-11-08 12:00", ["wait"], "Exam", opens="2027-11-08 10:00", attempts=2)
    taught.post(f"/assignments/{exam}/sections", section="Evening", due="2027-11-08 19:00")
    page = words(taught.post("/copy", name="Spring", first_due="2028-01-17"))
    assert "Due Mon 17 Jan 2028, 20:00 EST" in page
    assert "Opens Mon 20 Mar 2028, 10:00 EDT. Due Mon 20 Mar 2028, 12:00 EDT. At most 2 submissions" in page
    assert "Evening Due Mon 20 Mar 2028, 19:00 EDT" in page
    assert "0 of 0 students" in page


def test_the_command_keeps_the_rules_that_it_is_not_given(in_process, taught):
    rules = ["--points", "4", "--opens", "2027-01-01", "--attempts", "2", "--late-penalty", "10%", "--no-hints"]
    in_process("class", "assign", "Networks", "Exam", "fetch", "--due", "2027-02-01", *rules)
    in_process("class", "assign", "Networks", "Exam", "fetch", "wait", "--due", "2027-03-01", "--attempts", "")
    page = words(taught.get("/assignments"))
    assert taught.stored(select(Assignment.points)) == [{"fetch": 4, "wait": 4}]
    assert "Opens Fri 1 Jan 2027, 00:00 EST. Due Mon 1 Mar 2027, 23:59 EST. Fetch" in page
    assert "Late work loses 10%." in page


def test_commands_move_a_student_give_exceptions_and_copy_the_class(in_process, taught, learner, tmp_path):
    page, who = taught.enrol(learner), ("Networks", "Week 1", learner.email)
    taught.assign("2027-02-01", closes="2027-02-02", attempts=1)
    for arguments in (
        ("roster", "section", "Networks", "Evening", learner.email),
        ("class", "dates", "Networks", "Week 1", "Evening", "--due", "2027-02-03"),
        ("class", "extend", *who, "--closes", "2027-02-05", "--extra-attempts", "2"),
        ("class", "override", *who, "--points", "4", "--reason", "Oral exam"),
        ("class", "copy", "Networks", "Spring", "--first-due", "2028-02-01"),
        ("class", "code", "Networks", tmp_path / "code.zip"),
    ):
        assert (result := in_process(*arguments)).returncode == 0, result.stderr
    shown = words(taught.get(page))
    assert "Due Wed 3 Feb 2027, 23:59 EST. Closes Fri 5 Feb 2027, 23:59 EST. At most 3 submissions" in shown
    assert "The operator set these points" in shown and taught.points() == [4]
    assert "Spring" in words(taught.client.get("/classes")) and is_zipfile(tmp_path / "code.zip")
