"""From an LMS's frame to its gradebook, in a browser that blocks third-party cookies."""

import signal
import time
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect, sync_playwright

from course_app.accounts.models import Purpose
from tests.browser.workbench import Workbench
from tests.campus.lti.lms import INSTRUCTOR, Lms
from tests.classes import school
from tests.fixtures.processes import PATIENCE_SECONDS
from tests.fixtures.services import find_program
from tests.workbench.small_course import RIGHT

course_folder = school.course_folder


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        options = ["--disable-gpu", "--disable-quic", "--test-third-party-cookie-phaseout"]
        browser = playwright.chromium.launch(executable_path=find_program("chromium"), args=options)
        yield browser
        browser.close()


@pytest.fixture
def lms(live_server):
    with Lms(live_server.url) as lms:
        lms.add("grace", INSTRUCTOR)
        lms.add("ada")
        yield lms


def open_from_frame(page, url):
    page.goto(url)
    button = page.frame_locator("iframe").get_by_role("button", name="Open Retry Lab")
    assert button.evaluate("() => (document.cookie = 'probe=1; SameSite=None; Secure', document.cookie)") == ""
    with page.context.expect_page() as opened:
        button.click()
    return opened.value


def test_a_score_reaches_the_platform_although_it_was_down_and_the_server_was_killed(
    live_server, lms, new_page, token_for, assert_accessible
):
    course = new_page()
    offer = urlencode({"openid_configuration": f"{lms.url}/configuration", "registration_token": "once"})
    registration = f"{live_server.url}/lti/register/{token_for(None, Purpose.LTI_REGISTRATION)}?{offer}"
    course.goto(f"{lms.url}/course?{urlencode({'frame': registration})}")
    expect(course.locator("#news")).to_have_text("org.imsglobal.lti.close")

    window = open_from_frame(course, f"{lms.url}/course?user=grace&link=choose")
    window.get_by_role("link", name="New assignment").click()
    window.locator("#name").fill("Week 1")
    window.locator("#due").fill("2099-01-01T12:00")
    window.locator("[name=exercises][value=fetch]").check()
    window.locator("#name").press("Enter")
    expect(window.get_by_role("status")).to_contain_text("Week 1 is due")
    window.get_by_role("link", name="Choose the link").click()
    assert_accessible(window)
    with window.expect_event("close"):
        window.get_by_role("button", name="Link Week 1").click(no_wait_after=True)
    expect(course.locator("#news")).to_have_text("Linked Week 1")

    bench = Workbench(open_from_frame(new_page(), f"{lms.url}/course?user=ada&link=0"))
    lms.stop()
    bench.submit(RIGHT)
    expect(bench.page.locator("#announcer")).to_contain_text("All 3 checks passed")
    bench.page.context.close()
    course.goto(f"{live_server.url}/classes/1/lms")
    expect(course.get_by_role("row", name="Ada")).to_contain_text("Waiting")
    assert_accessible(course)

    live_server.restart(signal.SIGKILL)
    assert lms.points() == {}
    lms.start()
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not lms.points() and time.monotonic() < deadline:
        time.sleep(0.1)
    assert (lms.points(), lms.scores[0, "ada"]["scoreMaximum"]) == ({"ada": 10}, 10)
