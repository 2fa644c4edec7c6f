"""The product's main job from end to end, on the bundled course."""

import re

import pytest
from playwright.sync_api import expect

from course_app.authoring.lesson_proof import shows
from tests.browser.workbench import Workbench, sign_up
from tests.fixtures.browser import in_both_browsers


@in_both_browsers
def test_a_learner_fails_learns_why_passes_and_keeps_the_progress(
    live_server, new_page, course_folder, assert_accessible
):
    right = (course_folder / "exercises" / "first-retry" / "solution.py").read_text()
    without_timeout = re.sub(r", timeout=[^,)]+", "", right)

    page = new_page()
    page.goto(live_server.url)
    page.get_by_role("link", name="Sign up").click()
    sign_up(page, "ada@example.test")
    page.get_by_role("heading").get_by_role("link", name="Errors and retries", exact=True).click()
    card = page.locator("#exercise-first-retry")
    card.get_by_role("link", name="Start exercise").click()

    bench = Workbench(page)
    bench.submit(without_timeout)
    expect(bench.verdict.locator(".check-message").first).to_contain_text("timeout")
    expect(page.locator(".cm-error-line")).to_contain_text(".get(")
    assert_accessible(page)
    bench.submit(right)
    expect(page.locator("#announcer")).to_contain_text(re.compile(r"All \d+ checks passed"))
    expect(bench.status).to_have_text("Saved")

    live_server.restart()
    page.reload()
    expect(page.locator("#next-step")).to_be_visible()
    page.get_by_role("link", name=": Errors and retries").click()
    expect(card).to_contain_text("Passed")
    page.get_by_role("link", name="Progress").click()
    expect(page.get_by_text("2 submissions").last).to_be_visible()

    other = new_page()
    other.goto(f"{live_server.url}/sign-up?next=/exercises/first-retry")
    sign_up(other, "bob@example.test")
    assert Workbench(other).code == (course_folder / "exercises" / "first-retry" / "starter.py").read_text()
    expect(other.locator("#passed")).to_be_hidden()
    other.get_by_role("button", name="History").click()
    expect(other.locator("#history-empty")).to_be_visible()
    assert other.request.get(f"{live_server.url}/api/progress").json() == {"exercises": {}}


@pytest.mark.usefixtures("go")
def test_a_go_programmer_reads_the_lesson_fails_with_no_timeout_sees_why_and_passes(
    live_server, new_page, learner, course_folder, assert_accessible
):
    right = (course_folder / "exercises" / "resilient-fetch" / "solution.go").read_text()
    without_timeout = re.sub(r"Client\{Timeout: .*\}", "Client{}", right)

    page = new_page(learner)
    page.goto(live_server.url)
    page.get_by_role("heading").get_by_role("link", name="Errors and retries in Go").click()
    snippet = page.locator("#snippet-1")
    shown = snippet.locator("samp").inner_text()
    snippet.get_by_role("button", name="Run").click()
    expect(snippet).to_contain_text("Output of this run")
    assert shows(shown, snippet.locator("samp").first.inner_text())
    card = page.locator("#exercise-resilient-fetch")
    card.get_by_role("link", name="Start exercise").click()

    bench = Workbench(page)
    expect(bench.editor).to_contain_text("func FetchJSON(")
    bench.submit(without_timeout)
    expect(bench.verdict.locator(".check-message").first).to_contain_text("no timeout ends the wait")
    expect(page.locator(".cm-error-line")).to_contain_text("client.Do(")
    expect(page.locator("#tutor")).to_be_visible()
    assert_accessible(page)
    bench.submit(right)
    expect(page.locator("#announcer")).to_contain_text(re.compile(r"All \d+ checks passed"))
    page.get_by_role("link", name=": Errors and retries in Go").click()
    expect(card).to_contain_text("Passed")
