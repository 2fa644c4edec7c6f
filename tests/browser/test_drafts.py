"""No keystroke is lost, and none is shown to anybody else."""

import pytest
from playwright.sync_api import expect

from tests.browser.workbench import Workbench, sign_in, sign_up
from tests.fixtures.server import LiveServer
from tests.workbench.small_course import RIGHT, STARTER, write_course


@pytest.fixture
def course_folder(tmp_path):
    return write_course(tmp_path / "course")


@pytest.fixture
def url(app_url):
    return f"{app_url}/exercises/fetch"


@pytest.fixture
def bench(new_page, learner, url):
    return Workbench(new_page(learner), url)


@pytest.fixture
def on_server(client_for):
    """The user's draft, followed by their snapshots."""

    def on_server(user):
        client = client_for(user)
        snapshots = client.get("/api/drafts/fetch/snapshots").json["snapshots"]
        return [text["code"] for text in (client.get("/api/drafts/fetch").json, *snapshots)]

    return on_server


def test_a_draft_follows_the_learner_to_another_device(bench, new_page, learner, url):
    bench.write("# from the laptop")
    expect(bench.status).to_have_text("Saved")
    phone = Workbench(new_page(learner), url)
    assert phone.code == "# from the laptop"

    phone.save("# from the phone")
    bench.come_back()
    expect(bench.editor).to_have_text("# from the phone")


@pytest.mark.parametrize(
    ("choice", "texts"), [("Keep this one", ["# stale", "# newer"]), ("Use the other version", ["# newer", "# stale"])]
)
def test_a_conflict_keeps_both_texts(
    bench, new_page, learner, url, on_server, allowed_console_errors, assert_accessible, choice, texts
):
    allowed_console_errors.append("status of 409")
    Workbench(new_page(learner), url).save("# newer")
    bench.write("# stale")
    expect(bench.page.locator("#conflict-notice")).to_be_visible()
    assert on_server(learner) == ["# newer"]

    bench.page.reload()
    bench.press("Compare and choose")
    expect(bench.page.locator("del")).to_have_text("# newer")
    expect(bench.page.locator("ins")).to_have_text("# stale")
    assert_accessible(bench.page)
    with bench.page.expect_response("**/snapshots"):
        bench.press(choice)
    expect(bench.status).to_have_text("Saved")
    assert (bench.code, on_server(learner)) == (texts[0], texts)


def test_offline_typing_is_saved_when_the_network_returns(bench, learner, on_server, allowed_console_errors):
    allowed_console_errors.append("ERR_INTERNET_DISCONNECTED")
    bench.page.context.set_offline(True)
    bench.write("# in a tunnel")
    expect(bench.status).to_contain_text("Offline")
    bench.page.context.set_offline(False)
    expect(bench.status).to_have_text("Saved")
    assert on_server(learner) == ["# in a tunnel"]


def test_two_tabs_closed_while_offline_are_compared_and_both_kept(bench, learner, url, on_server):
    browser = bench.page.context
    second = Workbench(browser.new_page(), url)
    for tab, text in ((bench, "# older"), (second, "# newer")):
        # Playwright's own offline mode ends as a tab closes, and would let its last save through.
        tab.page.evaluate("() => { window.fetch = () => Promise.reject(new TypeError('Failed to fetch')) }")
        tab.write(text)
        expect(tab.status).to_contain_text("Offline")
    bench.page.keyboard.press("Control+s")  # Trying to save again does not make a text newer.
    second.page.close()
    bench.page.close()

    third = Workbench(browser.new_page(), url)
    third.page.reload()  # The choice waits for as long as it takes.
    third.press("Compare and choose")
    expect(third.page.locator("del, ins")).to_have_text(["# older", "# newer"])
    assert on_server(learner) == [STARTER]
    third.press("Use the other version")
    expect(third.status).to_have_text("Saved")
    assert on_server(learner) == ["# older", "# newer"]


def test_a_save_whose_reply_is_lost_is_no_conflict(bench, learner, on_server, allowed_console_errors):
    allowed_console_errors += ["ERR_FAILED", "status of 409"]

    def lose_the_reply(route):
        route.fetch()
        bench.write("# and typed on")
        route.abort()

    bench.page.route("**/api/drafts/**", lose_the_reply, times=1)
    bench.save("# arrived")
    assert on_server(learner) == ["# and typed on"]


def test_an_expired_login_keeps_the_code(bench, learner, on_server, allowed_console_errors):
    allowed_console_errors.append("status of 401")
    bench.save("# before")
    bench.page.context.clear_cookies()
    bench.submit("# after")
    expect(bench.status).to_contain_text("Signed out")
    assert (bench.code, on_server(learner)) == ("# after", ["# before"])

    bench.page.get_by_role("alert").get_by_role("link", name="Sign in").click()
    sign_in(bench.page, learner.email)
    expect(bench.status).to_have_text("Saved")
    assert (bench.code, on_server(learner)) == ("# after", ["# after"])


@pytest.mark.parametrize("saved_first", [False, True])
def test_a_keystroke_while_signed_out_does_not_replace_the_work(
    bench, learner, on_server, allowed_console_errors, saved_first
):
    allowed_console_errors.append("status of 401")
    if saved_first:
        bench.save("# before")
    bench.page.context.clear_cookies()
    bench.write("# an hour of work")
    expect(bench.status).to_contain_text("Signed out")
    bench.page.reload()
    bench.write("#")
    bench.page.get_by_role("alert").get_by_role("link", name="Sign in").click()
    sign_in(bench.page, learner.email)

    bench.press("Compare and choose")
    expect(bench.page.get_by_role("dialog")).to_contain_text("typed while signed out")
    bench.press("Keep this one")
    expect(bench.status).to_have_text("Saved")
    assert on_server(learner) == ["# an hour of work", "#"]


def test_every_rival_is_compared_in_turn_from_its_first_difference(bench, new_page, learner, url, on_server):
    def text(name):
        return "pass\n" * 150 + f"# {name}\n" + "pass\n" * 150

    second = Workbench(bench.page.context.new_page(), url)
    for tab, name in ((second, "second"), (bench, "first")):
        tab.page.evaluate("() => { window.fetch = () => Promise.reject(new TypeError('Failed to fetch')) }")
        tab.write(text(name))
    second.page.close()
    Workbench(new_page(learner), url).save(text("phone"))

    bench.page.reload()
    bench.press("Compare and choose")
    for rival in ("# second", "# phone"):
        expect(bench.page.locator("del", has_text=rival)).to_be_in_viewport()
        bench.press("Keep this one")
    expect(bench.status).to_have_text("Saved")
    assert on_server(learner) == [text("first"), text("phone"), text("second")]


def test_the_page_says_when_the_text_is_not_the_one_submitted(bench, learner, client_for):
    badge = bench.page.locator("#submit-status")
    expect(badge).to_be_hidden()
    bench.save("# one")
    expect(badge).to_have_text("Not submitted")
    bench.press("Submit")
    expect(badge).to_have_text("Submitted")
    bench.save("# two\n")
    expect(badge).to_have_text("Changes not submitted")
    bench.page.reload()
    expect(badge).to_have_text("Changes not submitted")

    from_windows = {"exercise": "fetch", "code": "# two\r\n"}
    client_for(learner).post("/api/submissions", json=from_windows, headers={"Idempotency-Key": "elsewhere"})
    bench.come_back()
    expect(badge).to_have_text("Submitted")


def test_a_visitors_code_comes_along_through_sign_up(page, url):
    bench = Workbench(page, url)
    bench.write("# my first try")
    bench.press("Submit")
    expect(page.get_by_role("alert").get_by_role("link", name="Sign up")).to_be_focused()
    page.keyboard.press("Enter")
    sign_up(page, "new@example.test")
    expect(bench.status).to_have_text("Saved")
    assert bench.code == "# my first try"

    bench.press("Sign out")
    assert Workbench(page, url).code == STARTER


def test_a_shared_computer_shows_nobody_anothers_code(
    bench, learner, make_user, app_url, url, on_server, allowed_console_errors
):
    allowed_console_errors += ["status of 401", "status of 403"]
    browser, bob = bench.page.context, make_user()
    browser.clear_cookies()
    bench.write("# Ada's, unsaved")
    expect(bench.status).to_contain_text("Signed out")

    tab = browser.new_page()
    assert Workbench(tab, url).code == STARTER
    tab.goto(f"{app_url}/sign-in")
    sign_in(tab, bob.email)
    assert Workbench(tab, url).code == STARTER

    with bench.page.expect_response("**/api/login"):
        bench.page.keyboard.press("Control+s")  # in the tab that Ada left open
    bench.come_back()
    expect(bench.editor).to_contain_text("return None")
    assert on_server(bob) == [STARTER]

    tab.goto(f"{app_url}/sign-in?next=/exercises/fetch")
    sign_in(tab, learner.email)
    expect(Workbench(tab).editor).to_have_text("# Ada's, unsaved")


def test_a_reset_can_be_undone_at_once_or_later(bench, assert_accessible):
    bench.save("# an hour of work")
    bench.press("Reset")
    assert bench.code == STARTER
    bench.press("Undo")
    assert bench.code == "# an hour of work"

    bench.press("Reset")
    expect(bench.status).to_have_text("Saved")
    bench.page.reload()
    expect(bench.editor).to_contain_text("return None")
    bench.press("History")
    expect(bench.page.locator("ins")).to_have_text("# an hour of work")
    assert_accessible(bench.page)
    bench.press("Restore this version")
    assert bench.code == "# an hour of work"


def test_code_over_the_limit_is_refused_and_stays_in_the_editor(bench, allowed_console_errors):
    allowed_console_errors.append("status of 413")
    bench.submit("# too long\n" + "x = 1\n" * 11_000)
    expect(bench.page.locator("#activity")).to_contain_text("64 KiB")
    expect(bench.status).to_contain_text("Too long")
    bench.page.reload()
    expect(bench.editor).to_contain_text("# too long")


def test_without_browser_storage_the_page_says_what_is_unsafe(new_page, learner, url, allowed_console_errors):
    allowed_console_errors.append("ERR_INTERNET_DISCONNECTED")
    page = new_page(learner)
    page.add_init_script("Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') }")
    bench = Workbench(page, url)
    bench.save("# online")
    page.context.set_offline(True)
    bench.write("# offline")
    expect(bench.status).to_contain_text("Not saved")


def test_a_submission_that_waits_for_a_worker_is_shown_when_graded(bench, settings):
    bench.write(RIGHT)
    bench.press("Submit")
    expect(bench.page.locator("#activity")).to_contain_text("is stored and waits")
    bench.page.reload()
    expect(bench.page.locator("#activity")).to_contain_text("is stored and waits")
    with LiveServer(settings, "--workers", "1"):
        expect(bench.page.locator("#announcer")).to_contain_text("All 3 checks passed")
