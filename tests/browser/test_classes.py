import pytest
from playwright.sync_api import expect

from course_app.grading.queue.worker import Worker
from tests.classes import school
from tests.fixtures.browser import PHONE
from tests.grading.queue.fixtures import drain
from tests.workbench.small_course import HASTY, REQUEST_LINE

course_folder, class_of, taught, submit = school.course_folder, school.class_of, school.taught, school.submit

ROSTER = '\ufeffName;Email\r\n"Núñez, Zoë";zoe@example.edu\r\nBo;bo\r\n'.encode()
MARKUP = "</script><Response [503]><img src=x onerror=alert(1)>"


@pytest.fixture
def hand_in(client_for, settings, grader):
    def hand_in(user, code):
        body = {"exercise": "fetch", "code": code}
        client_for(user).post("/api/submissions", json=body, headers={"Idempotency-Key": "once"})
        drain(Worker(settings, grader))

    return hand_in


def test_from_a_new_class_to_a_student_who_sees_their_extension(app_url, new_page, instructor):
    page = new_page(instructor, timezone_id="America/New_York", permissions=["clipboard-read", "clipboard-write"])
    page.goto(f"{app_url}/classes")
    page.get_by_label("Name").fill("Networks")
    page.get_by_role("button", name="Create class").click()
    page.get_by_role("link", name="Import a roster").click()
    page.get_by_label("CSV file").set_input_files({"name": "roster.csv", "mimeType": "text/csv", "buffer": ROSTER})
    page.get_by_role("button", name="Preview the file").click()
    expect(page.get_by_role("row", name="Bo")).to_contain_text("not an email address")
    page.get_by_role("button", name="Import 1 student").click()
    page.get_by_role("button", name="Copy invitation").wait_for()
    page.wait_for_load_state()  # The button is there before its script.
    page.evaluate("() => { window.setTimeout = () => {} }")  # "Copied" would last only a moment.
    page.get_by_role("button", name="Copy invitation").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    invitation = page.evaluate("navigator.clipboard.readText()")

    page.get_by_role("link", name="Assignments").click()
    page.get_by_role("link", name="New assignment").click()
    page.get_by_label("Title").fill("Week 1")
    page.get_by_label("Due").fill("2027-11-06T20:00")
    page.get_by_label("Fetch").check()
    page.get_by_role("button", name="Save").click()
    page.get_by_role("link", name="Gradebook").click()
    page.get_by_role("link", name="Núñez, Zoë").click()
    page.get_by_text("Give an extension").click()
    page.get_by_label("Extra days").fill("1")
    page.get_by_role("button", name="Extend").click()
    expect(page.get_by_role("status")).to_contain_text("has until")

    student = new_page()
    student.goto(invitation)
    student.get_by_label("Password").fill("a password of her own")
    student.get_by_role("button", name="Create account and join").click()
    expect(student.get_by_text("Due Sun 7 Nov 2027, 20:00 EST, with your extension")).to_be_visible()

    page.wait_for_load_state()  # It is a script that asks.
    page.once("dialog", lambda dialog: dialog.dismiss())
    page.get_by_role("button", name="Remove from the class").click()
    page.reload()
    expect(page.get_by_role("button", name="Make a password-reset link")).to_be_visible()


def test_a_mark_opens_the_students_code_and_timeline(app_url, new_page, instructor, taught, learner, hand_in):
    taught.enrol(learner)
    hand_in(learner, HASTY)
    page = new_page(instructor)
    page.goto(f"{app_url}{taught.path}/gradebook")
    page.get_by_role("link", name="66%").click()
    expect(page.locator("#verdict")).to_contain_text("Wait as long as the server asks.")
    page.locator("#verdict").get_by_role("button", name="1 429").first.click()
    expect(page.locator(".cm-highlighted-line")).to_contain_text(REQUEST_LINE)


def test_a_students_words_stay_text(app_url, new_page, instructor, taught, make_user, hand_in):
    student = taught.enrol(user := make_user(name=MARKUP))
    hand_in(user, f"def fetch(url):\n    raise ValueError({MARKUP!r})\n")
    page = new_page(instructor)
    page.goto(f"{app_url}{taught.path}{student}/exercises/fetch")
    for part in ("h2", "#code", "#verdict"):
        expect(page.locator(part)).to_contain_text(MARKUP)
    expect(page.locator("main img")).to_have_count(0)


def test_a_running_regrade_turns_into_its_preview(
    app_url, new_page, settings, grader, instructor, taught, learner, submit
):
    taught.enrol(learner)
    submit(learner, code=HASTY)
    page = new_page(instructor)
    page.goto(f"{app_url}{taught.path}/regrades")
    page.get_by_role("button", name="Preview a regrade of Fetch").click()
    expect(page.get_by_text("0 of 1 submission graded again")).to_be_visible()
    drain(Worker(settings, grader))
    expect(page.get_by_role("row", name=learner.name)).to_contain_text("Not passed")
    page.get_by_role("button", name="Apply the new verdicts").click()
    expect(page.get_by_role("status")).to_contain_text("The new verdicts now count")


def test_a_long_word_fits_its_mark_in_the_gradebook(app_url, new_page, instructor, taught, learner, submit):
    taught.enrol(learner)
    assignment = taught.assign("2020-01-01")
    submit(learner)
    page = new_page(instructor, locale="ru")
    for shown in (assignment, "exercises"):
        page.goto(f"{app_url}{taught.path}/gradebook?show={shown}")
        assert page.locator(".mark.late").evaluate("mark => mark.scrollWidth <= mark.clientWidth")


@pytest.mark.parametrize("device", [{}, {"color_scheme": "dark", "viewport": PHONE}], ids=["laptop", "dark phone"])
def test_every_class_page_is_accessible_and_fits(
    app_url, new_page, assert_accessible, instructor, taught, learner, submit, hand_in, device
):
    def examine(page):
        assert_accessible(page)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url

    student, invitation = taught.enrol(learner), taught.invite(learner.email).removeprefix("http://localhost")
    taught.post(f"{student}/extensions/{taught.assign('2020-01-01', ['fetch', 'wait'])}", days=1)
    submit(learner, "wait")
    for _ in range(4):
        submit(learner, failing=["secret_check"])
    hand_in(learner, HASTY)
    taught.post("/regrades", exercise="fetch")
    tabs = ["", "/assignments", "/assignments/1", "/gradebook?show=1", "/insights", "/regrades", "/regrades/1"]
    teaching = [taught.path + path for path in (*tabs, "/settings", student, f"{student}/exercises/fetch", "/roster")]
    for user, paths in [
        (None, ["/join", f"/join/{taught.code}", invitation]),
        (learner, ["/classes"]),
        (instructor, ["/classes", *teaching]),
    ]:
        page = new_page(user, **device)
        for path in paths:
            page.goto(app_url + path)
            examine(page)
    page.get_by_label("Or type").fill(ROSTER.decode("utf-8-sig"))
    page.get_by_role("button", name="Preview these rows").click()
    expect(page.get_by_role("heading", name="Preview")).to_be_visible()
    examine(page)
