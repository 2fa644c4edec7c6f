"""A term, from the roster to the files for the LMS. The expected numbers are worked out by hand in the comments."""

import csv
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from course_app.app import create_app
from course_app.grading.queue.dispatcher import current_dispatcher
from course_app.grading.queue.worker import Worker
from course_app.platform.storage.database import db
from tests.browser.workbench import Workbench
from tests.classes import school
from tests.fixtures.browser import PHONE
from tests.grading.queue.fixtures import drain
from tests.workbench.small_course import CHECKS, HASTY, RIGHT, TASK

course_folder = school.course_folder

ROSTER = """\
Student,ID,SIS User ID,SIS Login ID,Section
Ada,41,007,ada@example.test,Morning
Bo,42,008,bo@example.test,Evening
"""
NO_RETRY = "import requests\n\n\ndef fetch(url):\n    return requests.get(url, timeout=5).json()\n"  # 1 check of 3


def hours_from_now(hours):
    return f"{datetime.now(UTC) + timedelta(hours=hours):%Y-%m-%dT%H:%M}"


def follow(page, *links):
    for name in links:
        page.get_by_role("link", name=name, exact=True).first.click()


def fill_in(form, button, **entries):
    for name, value in entries.items():
        form.locator(f"[name={name}]").first.fill(value)
    form.get_by_role("button", name=button, exact=True).click()


def test_a_term(
    app, app_url, settings, grader, new_page, assert_accessible, allowed_console_errors, instructor, make_user
):
    def serve(path, text):
        (settings.course / "exercises" / path).write_text(text)
        app.extensions["course"] = create_app(settings).extensions["course"]
        with app.app_context():
            current_dispatcher().publish_course()
            db.commit()

    def submit(page, code, expected):
        Workbench(page).write(code)
        with page.expect_response("**/api/submissions"):
            page.get_by_role("button", name="Submit", exact=True).click()
        drain(Worker(settings, grader))
        expect(page.locator("#workbench")).to_contain_text(expected)

    def examine(page):
        assert_accessible(page)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url

    def download(name):
        with grace.expect_download() as started:
            follow(grace, name)
        return list(csv.reader(started.value.path().read_text("utf-8-sig").splitlines()))

    allowed_console_errors += ["status of 403", "status of 404"]
    serve("wait/task.md", "---\nprivate: true\n---\n" + TASK.format(title="Wait"))
    tom = make_user(name="Tom", vouched=True)

    grace = new_page(instructor, timezone_id="UTC")
    grace.goto(f"{app_url}/classes")
    fill_in(grace, "Create class", name="Networks", time_zone="UTC")
    follow(grace, "Import a roster")
    fill_in(grace, "Preview these rows", typed=ROSTER)
    fill_in(grace, "Import 2 students")
    ada, bo = new_page(make_user(name="Ada")), new_page(make_user(name="Bo"), viewport=PHONE)
    for student, (_, _, link) in zip((ada, bo), download("Download 2 invitations")[1:], strict=True):
        student.goto(app_url + link[link.index("/invitations") :])
        student.locator("main").get_by_role("button", name="Join").click()
    follow(grace, "Settings")
    fill_in(grace.locator("form[action$='/assistants']"), "Add assistant", email=tom.email)

    # The homework was due 30 hours ago, but for the evening section is due tomorrow.
    follow(grace, "Assignments", "New assignment")
    grace.get_by_role("checkbox", name="Fetch").check()
    grace.get_by_role("spinbutton", name="Points").fill("30")
    grace.get_by_label("for each day").check()
    fill_in(grace, "Save", name="Homework", due=hours_from_now(-30), late_penalty="10")
    follow(grace, "Edit")
    examine(grace)
    fill_in(grace.get_by_role("form", name="Evening"), "Set these dates", due=hours_from_now(24))
    ada.goto(f"{app_url}/exercises/fetch")
    submit(ada, RIGHT, "24 of 30 points")  # 30, less 2 days at 10%
    bo.goto(f"{app_url}/exercises/fetch")
    submit(bo, HASTY, "20 of 30 points")  # 2 checks of 3

    assert ada.goto(f"{app_url}/exercises/wait").status == 404
    follow(grace, "New assignment")
    grace.get_by_role("checkbox", name="Wait").check()
    grace.get_by_role("spinbutton", name="Points").fill("60")
    grace.get_by_label("Turn off the tutor").check()
    window = {"opens": hours_from_now(-1), "due": hours_from_now(2), "closes": hours_from_now(2)}
    fill_in(grace, "Save", name="Exam", attempts="2", **window)
    expect(grace.get_by_role("status")).to_contain_text("Exam is due")
    ada.reload()
    submit(ada, HASTY, "40 of 60 points")
    expect(ada.get_by_role("button", name="Explain this")).to_have_count(0)
    submit(ada, NO_RETRY, "Submissions used: 2 of 2")
    submit(ada, RIGHT, "You have no submissions left")
    bo.goto(f"{app_url}/exercises/wait")
    submit(bo, NO_RETRY, "20 of 60 points")

    assistant = new_page(tom, viewport=PHONE)
    assistant.goto(f"{app_url}/classes")
    follow(assistant, "Gradebook", "Bo")
    exam = assistant.get_by_role("region", name="Exam")
    exam.get_by_text("Override the points").click()
    fill_in(exam, "Override", points="45", reason="Explained it in person")
    examine(assistant)
    assistant.get_by_role("region", name="Homework").get_by_role("link", name="submission of").click()
    assistant.locator(".cm-lineNumbers").get_by_text("11", exact=True).click()
    fill_in(assistant, "Add the comment", text="What did the server ask for?")
    bo.goto(f"{app_url}/classes")
    examine(bo)
    bo.locator(".callout").get_by_role("link", name="Fetch").click()
    expect(bo.locator("#comments")).to_contain_text("Line 11 time.sleep(0.5)")
    bo.get_by_role("button", name="Answer").click()
    fill_in(bo, "Add the comment", text="Seven seconds.")
    examine(bo)
    follow(assistant, "Comments")
    expect(assistant.get_by_role("listitem").filter(has_text="Seven seconds.")).to_contain_text("Awaits an answer")

    # The exam's check of Retry-After was too strict. Ada's first answer now passes, and Bo's override stands.
    serve("wait/checks.py", CHECKS.replace(">= 7", ">= 0.5"))
    follow(grace, "Regrades")
    fill_in(grace, "Preview a regrade of Wait")
    expect(grace.locator("#running")).to_be_visible()
    drain(Worker(settings, grader))
    expect(grace.get_by_role("row", name="Ada 40 60")).to_be_visible()
    fill_in(grace, "Apply the new verdicts")

    follow(grace, "Gradebook")
    assert [row[-6:-3] for row in download("Download CSV")] == [
        ["Homework (points)", "Exam (points)", "section"],
        ["24", "60", "Morning"],
        ["20", "45", "Evening"],
    ]
    assert download("For Canvas")[1:] == [
        ["Points Possible", "", "", "", "", "30", "60"],
        ["Ada", "41", "007", "ada@example.test", "Morning", "24", "60"],
        ["Bo", "42", "008", "bo@example.test", "Evening", "20", "45"],
    ]
    grace.get_by_label("Section").select_option("Evening")
    fill_in(grace, "Show")
    assert download("For Moodle")[1:] == [["bo@example.test", "008", "Bo", "20", "45"]]
    follow(grace, "Log of changes")
    expect(grace.get_by_role("row", name="Bo Exam 20 45 Tom An override")).to_be_visible()
    expect(grace.get_by_role("row", name="Ada Exam 40 60 Grace Instructor A regrade")).to_be_visible()
    examine(grace)
    bo.goto(f"{app_url}/classes")
    expect(bo.get_by_text("45 of 60 points")).to_be_visible()
