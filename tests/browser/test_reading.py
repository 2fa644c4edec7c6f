import pytest
from playwright.sync_api import expect

from tests.browser.workbench import sign_up
from tests.course.writing import QUIZ, reference_course, write
from tests.fixtures.browser import PHONE
from tests.fixtures.server import LiveServer

CODE = "<a<b>>\n?a=1&copy=2 &amp;\n\t{{ x }} {% y %}  \n\n</code></pre>"
GLOSSARY = "# Glossary\n## Thundering herd\nMany clients arriving. See [spread](#jitter).\n## Jitter\nChance."
HOSTILE_SVG = (
    """<svg xmlns="http://www.w3.org/2000/svg" onload="window.ran = 1"><script>window.ran = 1</script></svg>"""
)


@pytest.fixture
def course_folder(tmp_path):
    files = {
        "lessons/code.md": "# Code\n" + "".join(f"```{kind}\n{CODE}\n```\n" for kind in ("python run", "html", "")),
        "lessons/hostile.md": "# Hostile\n<script>window.ran = 1</script>\n\n![A picture](hostile.svg)",
        "lessons/hostile.svg": HOSTILE_SVG,
        "lessons/glossary.md": GLOSSARY,
    }
    return write(reference_course(tmp_path / "course"), files)


def open_lesson(page, url):
    page.goto(f"{url}/lessons/errors")
    # The explorer is drawn after the page has loaded, and moves whatever a test is about to click.
    expect(page.locator(".explorer-summary")).not_to_be_empty()


@pytest.mark.parametrize("device", [{}, {"color_scheme": "dark", "viewport": PHONE}], ids=["laptop", "dark phone"])
def test_every_page_is_accessible_and_fits(new_page, app_url, learner, assert_accessible, device):
    page = new_page(learner, **device)
    open_lesson(page, app_url)
    for quiz, choice in [("status-500", "It raises"), ("second-status", "False")]:
        page.locator(f"#quiz-{quiz}").get_by_label(choice).check()
        page.locator(f"#quiz-{quiz}").get_by_role("button").click()
        expect(page.locator(f"#quiz-{quiz} .quiz-result")).not_to_be_empty()
    page.get_by_label("Full").check()
    page.get_by_role("link", name="the herd").focus()
    for following in ["/", "/glossary", "/search?q=retry", "/lessons/code", None]:
        assert_accessible(page)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        if following:
            page.goto(app_url + following)


def test_a_lesson_loads_under_100_kb_and_the_editor_only_when_asked_for(page, app_url):
    def loaded():
        return dict(page.evaluate("performance.getEntries().map(entry => [entry.name, entry.transferSize ?? 0])"))

    open_lesson(page, app_url)
    assert 5_000 < sum(loaded().values()) < 100_000
    assert not any("vendor" in name for name in loaded())
    page.get_by_role("button", name="Edit").first.click()
    expect(page.get_by_role("textbox", name="Code of Snippet 1")).to_be_focused()
    assert any("vendor" in name for name in loaded())


def test_formulas_and_diagrams_are_drawn_with_no_script(new_page, app_url):
    page = new_page(java_script_enabled=False)
    page.goto(f"{app_url}/lessons/errors")
    base, exponent = (each.bounding_box() for each in page.locator(".formula msup > *").all())
    assert exponent["y"] < base["y"]
    assert page.get_by_alt_text("The client asks again").evaluate("image => image.naturalWidth") > 0
    page.get_by_text("Why double the wait?").click()
    expect(page.get_by_text("Each failure is more evidence")).to_be_visible()


def test_code_is_shown_and_copied_exactly_as_written(new_page, app_url):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    page.goto(f"{app_url}/lessons/code")
    assert page.locator("pre.code").all_inner_texts() == [CODE] * 3
    expect(page.get_by_role("button", name="Copy")).to_have_count(3)
    for button in page.get_by_role("button", name="Copy").element_handles():
        page.evaluate("navigator.clipboard.writeText('')")
        button.click()
        assert page.evaluate("navigator.clipboard.readText()") == CODE


def test_neither_markup_nor_an_svg_file_runs_script(page, app_url, allowed_console_errors):
    allowed_console_errors.append("Blocked script execution")
    for path in ("/lessons/hostile", "/files/lessons/hostile.svg"):
        assert page.goto(app_url + path).ok
        assert page.evaluate("window.ran") is None


def test_a_quick_check_explains_a_wrong_answer_and_counts_a_right_one(new_page, app_url, learner):
    page = new_page(learner)
    open_lesson(page, app_url)
    quiz = page.locator("#quiz-total-wait")
    for text, said in [("14", "The first wait is"), ("7", "Right.")]:
        quiz.get_by_label("What it prints").fill(text)
        quiz.get_by_role("button", name="Check").click()
        expect(quiz).to_contain_text(said)
    expect(quiz.get_by_text("Solved")).to_be_visible()
    expect(page.get_by_role("link", name="Passed: Quick check 3")).to_be_visible()

    page.get_by_role("link", name="Course", exact=True).click()
    expect(page.get_by_text("1 of 5 exercises and quick checks done")).to_be_visible()
    page.get_by_role("link", name="Continue").click()
    expect(page.locator("#exercise-first-retry")).to_be_in_viewport()


def test_the_explorer_shows_each_wait_and_how_jitter_spreads_the_load(page, app_url):
    def waits():
        return [float(text.split()[0]) for text in page.locator(".explorer-waits b").all_inner_texts()]

    def peak():
        return int(page.locator(".explorer-summary strong").first.inner_text().split()[0])

    open_lesson(page, app_url)
    assert (peak(), waits()) == (100, [1, 2, 4, 8])
    for name, value in {"Base": "2", "Cap": "10", "Attempts": "6", "Clients": "500"}.items():
        page.get_by_role("slider", name=name).fill(value)
    assert (peak(), waits()) == (500, [2, 4, 8, 10, 10])

    bounds = {"Full": [(0, 2), (0, 4)], "Equal": [(1, 2), (2, 4)], "Decorrelated": [(2, 6), (2, 10)]}
    for jitter, ranges in bounds.items():
        page.get_by_label(jitter).check()
        assert all(low <= wait <= high for wait, (low, high) in zip(waits(), ranges, strict=False))
        assert peak() < 100
    before = waits()
    page.get_by_role("button", name="New random waits").click()
    assert waits() != before

    for name, value in {"Base": "0.1", "Cap": "1", "Attempts": "3", "Clients": "100"}.items():
        page.get_by_role("slider", name=name).fill(value)
    page.get_by_label("Full").check()
    assert peak() < 50
    for name, value in {"Base": "10", "Cap": "120", "Attempts": "6"}.items():
        page.get_by_role("slider", name=name).fill(value)
    assert {label.split()[1] for label in page.locator(".explorer-load text[x]").all_text_contents()} == {"s"}


def test_a_term_shows_its_definition_and_a_second_tap_opens_the_glossary(new_page, app_url):
    page = new_page(has_touch=True, viewport=PHONE)
    open_lesson(page, app_url)
    term = page.get_by_role("link", name="the herd")
    term.tap()
    expect(page.get_by_role("tooltip")).to_contain_text("Many clients arriving")
    term.tap()
    page.wait_for_url(f"{app_url}/glossary#thundering-herd")


@pytest.mark.parametrize("has_touch", [False, True])
def test_a_link_in_a_definition_leads_to_its_term(new_page, app_url, has_touch):
    page = new_page(has_touch=has_touch)
    open_lesson(page, app_url)
    term, link = page.get_by_role("link", name="the herd"), page.get_by_role("tooltip").get_by_role("link")
    if has_touch:
        term.tap()
        link.tap()
    else:
        term.focus()
        link.click(delay=300)  # longer than a definition lingers
    page.wait_for_url(f"{app_url}/glossary#jitter")


def sign_up_from(page, link):
    link.click()
    page.get_by_role("main").locator("a[href^='/sign-up']").click()
    sign_up(page, "new@example.test")


def test_a_solved_quick_check_keeps_its_answer_through_reloads_and_sign_up(page, app_url):
    typed, picked = page.locator("#quiz-total-wait"), page.locator("#quiz-status-500")

    def expect_answers():
        expect(typed.get_by_role("textbox")).to_have_value("7")
        expect(picked.get_by_role("radio").nth(1)).to_be_checked()
        expect(picked).to_contain_text("still an answer")
        expect(page.locator(".quiz-result .right")).to_have_count(2)

    open_lesson(page, app_url)
    typed.get_by_role("textbox").fill("7")
    picked.get_by_role("radio").nth(1).check()
    for quiz in (typed, picked):
        quiz.get_by_role("button", name="Check").click()
    expect_answers()
    open_lesson(page, app_url)
    expect_answers()
    sign_up_from(page, typed.get_by_role("link", name="Sign in"))
    expect(page.locator(".quiz .badge:visible")).to_have_count(2)
    page.reload()
    assert page.evaluate("sessionStorage.length") == 0  # so the answers now come from the server
    expect_answers()


def test_an_edited_snippet_survives_a_link_and_sign_up_and_stays_its_owners(page, app_url, allowed_console_errors):
    allowed_console_errors.append("status of 401")
    snippet = page.get_by_role("group", name="Snippet 1")
    editor = snippet.get_by_role("textbox")
    open_lesson(page, app_url)
    snippet.get_by_role("button", name="Edit").click()
    editor.press("Control+a")
    page.keyboard.type("42")
    page.get_by_role("link", name="Glossary").click()
    page.go_back()
    expect(editor).to_have_text("42")

    snippet.get_by_role("button", name="Run").click()
    sign_up_from(page, snippet.get_by_role("link", name="Sign in"))
    expect(editor).to_have_text("42")
    another_tab = page.context.new_page()
    open_lesson(another_tab, app_url)
    expect(another_tab.get_by_role("textbox", name="Code of Snippet 1")).to_have_text("42")

    with page.expect_navigation():
        page.get_by_role("button", name="Sign out").click()
    open_lesson(page, app_url)
    snippet.get_by_role("button", name="Edit").click()
    expect(editor).to_contain_text("range(3)")


def test_search_shows_results_while_typing_and_none_while_offline(page, app_url, allowed_console_errors):
    allowed_console_errors.append("ERR_INTERNET_DISCONNECTED")
    page.goto(f"{app_url}/search?q=herd")
    page.context.set_offline(True)
    page.get_by_role("searchbox").fill("worth retry")
    expect(page.locator("#found")).to_contain_text("cannot reach the server")
    expect(page.locator("#results")).to_be_empty()
    page.context.set_offline(False)
    page.get_by_role("link", name="What is worth retrying").click()
    page.wait_for_url(f"{app_url}/lessons/errors#what-is-worth-retrying")


def test_snippets_run_as_written_for_anyone_and_edited_for_a_learner(
    new_page, live_server, learner, assert_accessible, allowed_console_errors
):
    def run(page, number, code=None):
        snippet = page.get_by_role("group", name=f"Snippet {number}")
        if code:
            snippet.get_by_role("button", name="Edit").click()
            snippet.get_by_role("textbox").press("Control+a")
            page.keyboard.type(code)
        snippet.get_by_role("button", name="Run").click()
        return snippet

    allowed_console_errors.append("status of 401")
    visitor, ada = new_page(), new_page(learner)
    open_lesson(visitor, live_server.url)
    expect(run(visitor, 1).locator(".snippet-output")).to_have_text("Output of this run503\n503\n200")
    expect(run(visitor, 2)).to_contain_text("line 4, in <module>")
    expect(run(visitor, 3)).to_contain_text("waits for ever on line 3")
    snippet = run(visitor, 1, "print(6 * 7)")
    expect(snippet).to_contain_text("Sign in to run your own code")
    expect(snippet.get_by_role("textbox")).to_have_text("print(6 * 7)")
    assert_accessible(visitor)

    open_lesson(ada, live_server.url)
    snippet = run(ada, 1, "print('<b>', 6 * 7)")
    expect(snippet.locator("samp")).to_have_text("<b> 42")
    snippet.get_by_role("button", name="Reset").click()
    expect(snippet.get_by_role("textbox")).to_contain_text("range(3)")
    expect(snippet.locator("samp")).to_have_text("503\n503\n200")


def test_reload_shows_a_saved_change_and_keeps_the_last_good_lesson(page, settings, course_folder, assert_accessible):
    def save(text):
        """In one step: a half-written file would be a change of its own, and reload the page once more."""
        (write(course_folder, {"saving": text}) / "saving").replace(course_folder / "lessons/05-backoff.md")

    (course_folder / "lessons/hostile.md").unlink()  # Its <script> is a problem of its own.
    with LiveServer(settings, "--reload", "--workers", "1") as server:
        page.goto(f"{server.url}/lessons/backoff")
        save("# Saved")
        expect(page.get_by_role("heading", level=1)).to_have_text("Saved")

        save(f"# Broken\n{QUIZ.replace('[x]', '[ ]')}")
        problems = page.get_by_label("Problems in the course")
        expect(problems).to_contain_text("lessons/05-backoff.md:3 This quick check has no right answer.")
        expect(page.get_by_role("heading", level=1)).to_have_text("Saved")
        assert_accessible(page)

        save(f"# Mended\n{QUIZ}")
        expect(page.get_by_role("heading", level=1)).to_have_text("Mended")
        expect(problems).to_have_count(0)
        page.close()  # or it would log that the server has gone
