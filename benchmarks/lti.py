"""A class of 500 and of 5,000 from an LMS on loopback: its roster, a launch, its page, and a score for everyone."""

import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from course_app.app import create_app
from course_app.platform.settings import Settings
from tests.campus.lti.campus import Campus
from tests.campus.lti.lms import Lms
from tests.fixtures.site import Client
from tests.workbench.small_course import write_course

SIZES = (500, 5000)


def measure(size, folder):
    """Seconds of CPU for each step, the LMS's included."""
    app, seconds = create_app(Settings(data=folder / "data", course=write_course(folder / "course"))), {}
    app.test_client_class = Client

    @contextmanager
    def timed(step):
        started = time.process_time()
        yield
        seconds[step] = time.process_time() - started

    with Lms("http://localhost", lambda: Client(app).get("/lti/jwks").json) as lms:
        campus = Campus(app, lms)
        for number in range(size - 1):
            lms.add(f"s{number}")
        linked = campus.open_class()
        assignment = linked.assign("2099-01-01")
        campus.link(assignment=assignment)
        with timed("read the roster"):
            campus.deliver()
        campus.launch("s0", 0)
        for step in ("a student's first launch", "their next launch"):
            with timed(step):
                campus.launch("ada", 0)
        with timed("grade everyone"):
            expected = campus.give_everyone_points(linked, assignment)
        with timed("the LMS page"):
            linked.get("/lms")
        with timed("send every score"):
            campus.deliver()
        assert lms.points() == expected and len(expected) == size, "A score was lost."
    return seconds


def main():
    results = []
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            results.append(measure(size, Path(folder)))
    print(f"{'CPU':28}" + "".join(f"{size:>12,}" for size in SIZES))
    for step in results[0]:
        print(f"{step:28}" + "".join(f"{result[step] * 1000:>9.0f} ms" for result in results))
    print("No score was lost.")


if __name__ == "__main__":
    main()
