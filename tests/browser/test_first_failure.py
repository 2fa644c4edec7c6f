from playwright.sync_api import expect

from tests.browser.workbench import Workbench
from tests.fixtures.server import LiveServer
from tests.grading.queue.fixtures import course_folder  # noqa: F401
from tests.grading.queue.small_course import WRONG, write_gated_checks


def test_the_page_shows_the_first_failure_while_other_checks_run(settings, learner, new_page, tmp_path):
    write_gated_checks(settings.course, gate := tmp_path / "gate")
    with LiveServer(settings, "--workers", "1") as server:
        bench = Workbench(new_page(learner), f"{server.url}/exercises/stock")
        bench.write(WRONG)
        bench.press("Submit")

        for _ in ("after submitting", "after a reload"):
            expect(bench.verdict).to_contain_text("The others are still running")
            expect(bench.verdict).to_contain_text("Return the stock.")
            bench.page.reload()
        gate.unlink()

        expect(bench.verdict).to_contain_text("2 of 3 checks passed")
