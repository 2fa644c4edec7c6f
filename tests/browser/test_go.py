"""Go in the editor and in a lesson."""

import pytest
from playwright.sync_api import expect

from tests.browser.workbench import Workbench
from tests.go.small_course import RIGHT, STARTER, write_course


@pytest.fixture
def course_folder(tmp_path):
    return write_course(tmp_path / "course")


def switch_to(page, language):
    with page.expect_navigation():
        page.get_by_role("navigation", name="Programming language").get_by_role("link", name=language).click()
    return Workbench(page)


def test_each_language_keeps_its_draft_and_only_go_loads_go(new_page, learner, app_url, assert_accessible):
    bench = Workbench(page := new_page(learner), f"{app_url}/exercises/stock")
    bench.write("unsaved = True")
    assert not page.evaluate("performance.getEntriesByType('resource').some(({name}) => name.endsWith('/go.js'))")

    bench = switch_to(page, "Go")
    assert bench.code == STARTER
    expect(bench.editor.locator("span", has_text="func")).to_have_count(1)
    assert_accessible(page)
    page.evaluate("() => { const now = Date.now(); Date.now = () => now }")  # Parsing has 20 ms by this clock.
    bench.write("func f() ")
    for key in ("{", "Enter", "1", "Enter", "Tab", "2"):
        page.keyboard.press(key)
    assert bench.code == (typed := "func f() {\n\t1\n\t\t2\n}")

    assert switch_to(page, "Python").code == "unsaved = True"
    assert switch_to(page, "Go").code == typed


@pytest.mark.usefixtures("go")
def test_a_snippet_runs_and_compile_errors_and_panics_show_on_their_line(new_page, learner, live_server):
    page = new_page(learner)
    page.goto(f"{live_server.url}/lessons/in-go")
    for name in ("Edit", "Run"):
        page.get_by_role("button", name=name).click()
    expect(page.locator(".snippet-output")).to_contain_text("503")
    expect(page.locator(".cm-content")).to_have_attribute("data-language", "go")

    page.get_by_role("link", name="Start exercise").click()
    bench = Workbench(page)
    for line, message in (("return zero, nil", "undefined: zero"), ("return []int{}[len(url)], nil", "out of range")):
        bench.submit(STARTER.replace("return 0, nil", line))
        expect(page.locator(".cm-error-message")).to_contain_text(message)
        expect(page.locator(".cm-error-line")).to_contain_text(line)
    bench.submit(RIGHT)
    bench.press("Compare solutions")
    expect(page.locator("#solution-other")).to_contain_text("json.NewDecoder")
