"""In Chromium: from a click on Submit to the drawn verdict against the grading itself, and the weight of a lesson.

The page and an in-process grader take turns on the same code.
"""

import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from course_app.course.loading import load_course
from course_app.platform.settings import BUNDLED_COURSE, Settings
from graders.grader import Grader
from tests.browser.workbench import Workbench, sign_up
from tests.fixtures.server import LiveServer
from tests.fixtures.services import find_program

EXERCISE = "resilient-fetch"
WARM_UP, ROUNDS = 2, 15
TARGET_MS, TARGET_KB = 100, 100

# A task queued from an animation frame runs once that frame is painted.
CLICK_TO_PAINT = """() => new Promise((resolve) => {
    const clicked = performance.now();
    const drawn = () => requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - clicked)));
    new MutationObserver(drawn).observe(document.getElementById("verdict"), { childList: true });
    document.getElementById("submit").click();
})"""
BYTES_LOADED = "performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)"


def median_milliseconds(bench, grader, exercise, code):
    """In the grader alone, and in the page."""
    bench.save(code)
    rounds = []
    for _ in range(WARM_UP + ROUNDS):
        time.sleep(0.2)  # so that neither side pays for the other's tidying up
        started = time.perf_counter()
        grader.grade(exercise, code)
        alone = 1000 * (time.perf_counter() - started)
        time.sleep(0.2)
        rounds.append((alone, bench.page.evaluate(CLICK_TO_PAINT)))
    return [statistics.median(column) for column in zip(*rounds[WARM_UP:], strict=True)]


def kilobytes_loaded(browser, login, url):
    """With an empty cache, headers included."""
    with browser.new_context(storage_state=login) as context:
        page = context.new_page()
        page.goto(url, wait_until="networkidle")
        return page.evaluate(BYTES_LOADED) / 1000


def report(course, server, browser, grader):
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.goto(f"{server.url}/sign-up?next=/exercises/{EXERCISE}")
    sign_up(page, "learner@example.test")
    bench, exercise = Workbench(page), course.exercises[EXERCISE]
    print(f"{EXERCISE:16}  grading  click to drawn verdict")
    for name, code in (
        ("passing", exercise.tasks["python"].solution),
        ("failing", f"{exercise.spec.starter}# failing\n"),
    ):
        alone, drawn = median_milliseconds(bench, grader, exercise.spec, code)
        print(f"{name:16} {alone:5.0f} ms  {drawn:5.0f} ms  {drawn - alone:+.0f} ms (target: at most +{TARGET_MS})")

    login = page.context.storage_state()
    weight, lesson = max(
        (kilobytes_loaded(browser, login, f"{server.url}/lessons/{key}"), key) for key in course.lessons
    )
    print(f"heaviest of {len(course.lessons)} lessons ({lesson}): {weight:.0f} KB (target: under {TARGET_KB})")


def main():
    with tempfile.TemporaryDirectory() as data, Grader() as grader, sync_playwright() as playwright:
        settings = Settings(data=Path(data), course=BUNDLED_COURSE, database_url=f"sqlite:///{data}/retrylab.db")
        browser = playwright.chromium.launch(executable_path=find_program("chromium"), args=["--disable-gpu"])
        with LiveServer(settings) as server, browser:
            report(load_course(BUNDLED_COURSE), server, browser, grader)


if __name__ == "__main__":
    main()
