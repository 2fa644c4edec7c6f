"""Running and submitting from the exercise page, on a real server with the real sandbox."""

from urllib.parse import urljoin
from uuid import uuid4

import pytest
from playwright.sync_api import expect

from course_app.platform.settings import Settings
from tests.browser.workbench import Workbench
from tests.fixtures.browser import PHONE
from tests.fixtures.server import LiveServer
from tests.workbench.small_course import HASTY, REQUEST_LINE, RIGHT, write_course

LAPTOP = {"width": 1280, "height": 720}


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    data, course = tmp_path_factory.mktemp("data"), write_course(tmp_path_factory.mktemp("course"))
    return Settings(data=data, course=course, database_url=f"sqlite:///{data / 'retrylab.db'}")


@pytest.fixture(scope="module")
def url(settings):
    with LiveServer(settings, "--workers", "1") as server:
        yield f"{server.url}/exercises/fetch"


@pytest.fixture
def learner(make_user):
    return make_user(f"{uuid4().hex}@example.test")


@pytest.fixture
def bench(url, new_page, learner):
    return Workbench(new_page(learner, viewport=LAPTOP), url)


@pytest.fixture
def recorded(client_for, learner):
    """The statuses of the learner's submissions, newest first."""
    return lambda: [entry["status"] for entry in client_for(learner).get("/api/submissions").json["submissions"]]


def test_a_failure_is_announced_and_a_pass_opens_the_way_on(bench, assert_accessible):
    page = bench.page
    bench.write(HASTY)
    page.keyboard.press("Control+Shift+Enter")
    expect(page.locator("#announcer")).to_contain_text("2 of 3 checks passed. First failure: Wait as long as")
    expect(page.get_by_label("Scenario")).to_have_value("obeys_retry_after")
    expect(page.get_by_role("button", name="Solutions")).to_have_count(0)

    bench.submit(RIGHT)
    bench.press("Compare solutions")
    expect(page.get_by_role("textbox", name="Solution")).to_contain_text("# the model's way")
    page.get_by_label("another way").check()
    expect(page.get_by_role("textbox", name="Solution")).to_contain_text("# a second way")
    assert_accessible(page)
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Next exercise: Again").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Again")


def test_a_later_failure_leaves_the_pass_and_history_brings_the_code_back(bench):
    page = bench.page
    bench.submit(RIGHT)
    bench.submit(HASTY)
    page.reload()
    expect(bench.verdict).to_contain_text("2 of 3 checks passed")
    expect(page.locator("#passed")).to_be_visible()

    bench.press("History")
    page.get_by_role("dialog").get_by_role("button", name="Passed").click()
    expect(page.locator("del")).to_have_text("time.sleep(0.5)")
    expect(page.locator("ins")).to_contain_text("Retry-After")
    bench.press("Restore this version")
    assert bench.code == RIGHT
    bench.press("Undo")
    assert bench.code == HASTY


def test_a_run_leaves_no_record(bench, recorded):
    bench.write(HASTY)
    bench.page.get_by_label("Scenario").select_option(label="Obeys retry after")
    bench.page.keyboard.press("Control+Enter")
    expect(bench.verdict).to_contain_text("Wait as long as the server asks.")
    assert (bench.code, recorded()) == (HASTY, [])


def test_a_run_plays_the_faults_that_were_put_together(bench, assert_accessible):
    bench.write(
        RIGHT.replace("        if response.ok", "        print('saw', response.status_code)\n        if response.ok")
    )
    bench.press("Add faults")
    for fault in ("Rate limit", "Reset connection", "Error status"):
        bench.page.get_by_role("group", name="Add a fault").get_by_role("button", name=fault).click()
    bench.page.get_by_label("Remove this fault").nth(1).click()
    bench.page.get_by_label("Status").last.fill("502")
    bench.press("Run")
    for text in ("not judged", "saw 429", "saw 502", "saw 200"):
        expect(bench.verdict).to_contain_text(text)
    assert_accessible(bench.page)


def test_selecting_an_attempt_highlights_its_line_even_after_an_edit(bench):
    bench.submit(HASTY)
    bench.write(f"# two more\n# lines\n{HASTY}")
    bench.verdict.locator(".is-attempt button").first.click()
    expect(bench.page.locator(".cm-highlighted-line")).to_have_text(REQUEST_LINE)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("    return (1 +)", "syntax"),
        ("\treturn 1", "tab"),
        ("    return \u201cstock\u201d", "U+201C"),
        ("    return\u00a01", "U+00A0"),
        ("    return 1 / 0", "ZeroDivisionError"),
        ("    raise OSError('<Response [503]> <img src=x>')", "<Response [503]> <img src=x>"),
    ],
    ids=["syntax", "pasted tab", "curly quotes", "no-break space", "traceback", "markup"],
)
def test_an_error_is_explained_at_its_line_until_the_line_is_edited(bench, line, words):
    bench.submit(f"def fetch(url):\n    first = 1\n{line}")
    mark = bench.editor.locator(".cm-line:nth-child(3).cm-error-line + .cm-error-message")
    expect(mark).to_contain_text(words, ignore_case=True)
    expect(bench.verdict).to_contain_text(words, ignore_case=True)
    bench.editor.press("Backspace")
    expect(bench.editor.locator(".cm-error-line, .cm-error-message")).to_have_count(0)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("while True: print('x' * 1000)", "printed"),
        ("import os; os._exit(0)", "exit"),
        ("print('a\\0\\x1b\\ud800z')", r"a\x00\x1b\ud800z"),
    ],
    ids=["output flood", "early exit", "broken output"],
)
def test_unruly_code_fails_with_its_cause(bench, recorded, body, words):
    bench.submit(f"def fetch(url):\n    {body}")
    expect(bench.verdict).to_contain_text(words)
    assert recorded() == ["failed"]


def test_a_submission_is_stored_once_through_a_double_click_and_a_lost_reply(bench, recorded, allowed_console_errors):
    allowed_console_errors.append("ERR_FAILED")

    def lose_the_reply(route):
        bench.page.keyboard.press("Control+Shift+Enter")
        route.fetch()
        route.abort()

    bench.page.route("**/api/submissions", lose_the_reply, times=1)
    bench.submit(RIGHT)
    expect(bench.verdict).to_contain_text("All 3 checks passed")
    assert recorded() == ["passed"]


def test_hints_open_one_at_a_time_and_stay_open(bench):
    first, second = map(bench.page.get_by_text, ("Loop over the attempts.", "Read the header."))
    expect(first).to_be_hidden()
    bench.press("Show hint 1 of 2")
    bench.page.reload()
    expect(first).to_be_visible()
    expect(second).to_be_hidden()
    bench.press("Show hint 2 of 2")
    expect(second).to_be_visible()


def test_the_panes_stand_side_by_side_and_can_be_resized(bench):
    task, code, results = (bench.page.locator(pane).bounding_box() for pane in ("#task", "#code", "#results"))
    assert task["y"] == code["y"] == results["y"]
    assert task["x"] < code["x"] < results["x"]
    bench.page.get_by_role("separator", name="Width of the task").press("ArrowRight")
    assert bench.page.locator("#task").bounding_box()["width"] > task["width"]


@pytest.mark.parametrize("viewport", [LAPTOP, PHONE], ids=["laptop", "phone"])
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_pages_are_accessible_and_fit(url, new_page, learner, assert_accessible, viewport, scheme):
    page = new_page(learner, viewport=viewport, color_scheme=scheme)
    bench = Workbench(page, url)
    bench.press("Show hint 1 of 2")
    bench.submit(HASTY.replace("response.json()", "response.jsn()"))
    expect(bench.verdict.get_by_role("heading").first).to_be_in_viewport()
    assert_accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth") == viewport["width"]

    page.get_by_role("link", name="Progress").click()
    expect(page.get_by_role("listitem").filter(has_text="Fetch")).to_contain_text("1 submission")
    assert_accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth") == viewport["width"]


def test_history_reaches_back_past_the_first_page(bench, url, learner, token_for):
    login = {"Authorization": f"Bearer {token_for(learner)}"}
    for number in range(52):
        bench.page.request.post(
            urljoin(url, "/api/submissions"),
            data={"exercise": "fetch", "code": f"# {number}"},
            headers=login | {"Idempotency-Key": str(number)},
        )
    bench.press("History")
    bench.press("Show older")
    entries = bench.page.locator("#history-list button")
    expect(entries).to_have_count(52)
    entries.last.click()
    expect(bench.page.locator("ins")).to_have_text("# 0")


def test_on_a_phone_show_line_brings_the_line_into_view(url, new_page, learner):
    bench = Workbench(new_page(learner, viewport=PHONE), url)
    bench.submit("\n" * 80 + "def fetch(url):\n    return 1 / 0" + "\n" * 80)
    button = bench.page.locator("#tutor").get_by_role("button", name="Show line")
    button.evaluate("button => button.scrollIntoView()")
    button.click()
    expect(bench.page.locator(".cm-highlighted-line")).to_be_in_viewport()
