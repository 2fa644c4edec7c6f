import httpx
import pytest
from playwright.sync_api import expect

from tests.classes import school
from tests.fixtures.browser import PHONE
from tests.fixtures.rows import every_row
from tests.fixtures.site import PASSWORD

course_folder, class_of, taught = school.course_folder, school.class_of, school.taught
LONG = f"{'maximiliana' * 5}@{'students' * 5}.example.edu"


def click_twice(page, name):
    """The first request reaches the server, but the browser never sees its reply, as when a second click cancels it."""

    def lose_reply(route):
        request = route.request
        httpx.post(request.url, content=request.post_data, headers=request.all_headers())
        route.continue_()

    page.route("**/*", lose_reply, times=1)
    page.get_by_role("button", name=name, exact=True).click()


def test_a_double_click_and_a_reload_do_the_work_once(page, app_url, app_context):
    page.goto(f"{app_url}/sign-up?next=/account")
    for label, text in {"Name": "Zoë", "Email": "zoe@example.test", "Password": PASSWORD}.items():
        page.get_by_label(label).fill(text)
    click_twice(page, "Create account")
    page.get_by_label("Current password").fill(PASSWORD)
    page.get_by_label("New password").fill("a newer password")
    click_twice(page, "Change password")
    expect(page.get_by_text("Your password is changed")).to_have_count(1)

    page.get_by_label("Token name").fill("Laptop")
    page.get_by_role("button", name="Create token").dblclick()
    shown = page.get_by_text("RETRYLAB_TOKEN").inner_text()
    page.reload()
    expect(page.get_by_text("RETRYLAB_TOKEN")).to_have_text(shown)
    assert [token.purpose for token in every_row()["tokens"]] == ["login", "api"]


@pytest.mark.usefixtures("app_context")
def test_long_addresses_fit_on_a_phone(new_page, app_url, make_user, class_of, assert_accessible):
    teacher, student = make_user(f"t{LONG}", is_instructor=True), make_user(LONG, name="M" * 90)
    displaced = make_user(f"{LONG}.9.invalid", former_email=LONG)
    taught = class_of(teacher, "N" * 60)
    invitation = taught.invite(LONG).removeprefix("http://localhost")
    unlisted, week = taught.enrol(student), taught.assign("2027-11-06")
    taught.post(f"/students/1/extensions/{week}", days=1)
    tabs = ["", unlisted, "/students/1", "/settings", "/assignments", "/gradebook", "/roster"]
    for user, paths in (
        (None, [invitation]),
        (displaced, ["/account", "/classes", invitation]),
        (teacher, ["/account", "/classes", *(taught.path + tab for tab in tabs)]),
    ):
        page = new_page(user, viewport=PHONE)
        for path in paths:
            page.goto(app_url + path)
            page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), path
            if user is not teacher:
                assert_accessible(page)
