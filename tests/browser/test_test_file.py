"""An exercise that a test file grades, on a real server and in the page."""

import pytest
from playwright.sync_api import expect

from tests.authoring.test_suites import documented_files
from tests.browser.workbench import Workbench, sign_up
from tests.course.writing import write


@pytest.fixture
def course_folder(tmp_path):
    lesson = {"lessons/01-waiting.md": "# Waiting\n\n[Exercise](../exercises/waits/task.md)\n"}
    return write(tmp_path / "course", documented_files() | lesson)


def test_a_learner_tries_a_test_sees_the_values_and_the_line_and_passes(live_server, page):
    page.goto(f"{live_server.url}/sign-up?next=/exercises/waits")
    sign_up(page, "ada@example.test")
    bench = Workbench(page)
    expect(bench.verdict).to_contain_text("Each wait doubles (0.1)")
    bench.press("Run")
    expect(bench.verdict.locator(".check-message").first).to_contain_text("assert [0.1] == approx(")
    bench.submit("def doubling(start, cap):\n    yield 1 / 0\n")
    expect(page.locator(".cm-error-line")).to_contain_text("1 / 0")
    bench.submit(documented_files()["exercises/waits/solution.py"])
    expect(page.locator("#announcer")).to_contain_text("All 4 checks passed")
