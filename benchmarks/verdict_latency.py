"""A verdict through the API of an idle server, against the engine's own time for the same code. They take turns."""

import http.client
import json
import statistics
import tempfile
import time
import uuid
from pathlib import Path

from course_app.app import create_app
from course_app.platform.settings import BUNDLED_COURSE, Settings
from graders.authoring.exercise import load_exercise
from graders.grader import Grader
from tests.fixtures.server import LiveServer
from tests.grading.queue.harness import enrol
from tests.grading.queue.small_course import write_course

WARM_UP, ROUNDS = 5, 50
IDLE_SECONDS = 0.1  # Both sides get time to have their next sandbox ready.
TARGET = 1.3


def measure(course, exercise_id, grader):
    """Median milliseconds in the engine and through the API."""
    exercise = load_exercise(course / "exercises" / exercise_id)
    code = (exercise.folder / "solution.py").read_text()
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(data=Path(folder), course=course)
        [token] = enrol(create_app(settings), 1)
        with LiveServer(settings) as server:
            line = http.client.HTTPConnection("127.0.0.1", server.port)

            def through_api():
                headers = {"Authorization": f"Bearer {token}", "Idempotency-Key": uuid.uuid4().hex}
                line.request(
                    "POST", "/api/submissions", json.dumps({"exercise": exercise_id, "code": code}).encode(), headers
                )
                return json.load(line.getresponse())["status"]

            def in_engine():
                return grader.grade(exercise, code).status

            rounds = [(timed(in_engine), timed(through_api)) for _ in range(WARM_UP + ROUNDS)]
    return [statistics.median(side) for side in zip(*rounds[WARM_UP:], strict=True)]


def timed(grade):
    time.sleep(IDLE_SECONDS)
    started = time.perf_counter()
    assert grade() == "passed"
    return 1000 * (time.perf_counter() - started)


def main():
    print(f"{'exercise':<24}{'engine':>10}{'API':>10}{'ratio':>8}  target")
    with tempfile.TemporaryDirectory() as folder, Grader() as grader:
        subjects = {
            "resilient-fetch": (BUNDLED_COURSE, "resilient-fetch"),
            "first-retry": (BUNDLED_COURSE, "first-retry"),
            "two checks, two requests": (write_course(Path(folder)), "stock"),
        }
        for label, subject in subjects.items():
            engine, api = measure(*subject, grader)
            verdict = "met" if api / engine <= TARGET else "MISSED"
            print(f"{label:<24}{engine:>7.1f} ms{api:>7.1f} ms{api / engine:>8.2f}  {TARGET} {verdict}")


if __name__ == "__main__":
    main()
