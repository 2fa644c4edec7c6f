"""An instructor's pages for 200 and 2,000 students with 50 submissions each: queries, and growth in time."""

import gc
import posixpath
import time

from sqlalchemy import event

from benchmarks.grown_site import STUDENTS, grown_site

GROWTH = 10
ROUNDS = 7
PAGES = {
    "gradebook": "/gradebook",
    "gradebook, all exercises": "/gradebook?show=exercises",
    "gradebook CSV": "/gradebook.csv",
    "for Canvas": "/gradebook.csv?format=canvas",
    "for Moodle": "/gradebook.csv?format=moodle",
    "code of one assignment": "/code.zip?show=1",
    "log of grades": "/log",
    "log, by staff only": "/log?by_staff=1",
    "comments": "/comments",
    "assignments": "/assignments",
    "students": "",
    "one student": "/students/1",
    "their code": "/students/1/exercises/resilient-fetch",
    "insights": "/insights",
    "queue": "/../../queue",
}


def meter(site):
    """A function that fetches one of the class's pages, and returns its seconds and its number of queries."""
    client, headers = site.app.test_client(), {"Authorization": f"Bearer {site.token(site.instructor)}"}
    queries = []
    event.listen(site.app.extensions["engine"], "before_cursor_execute", lambda *_: queries.append(1))

    def measure(path):
        queries.clear()
        gc.collect()
        started = time.perf_counter()
        response = client.get(posixpath.normpath(f"/classes/{site.class_id}{path}"), headers=headers)
        seconds = time.perf_counter() - started
        assert response.status_code == 200, response.status
        return seconds, len(queries)

    return measure


def main():
    with grown_site(1) as small, grown_site(GROWTH, course_scale=1) as large:
        print(f"small: {small.size}\nlarge: {large.size}\n")
        print(f"{'':26}{'queries':>10}{STUDENTS:>10,}{STUDENTS * GROWTH:>10,}{'ratio':>8}  target")
        meters = meter(small), meter(large)
        for name, path in PAGES.items():
            rounds = [[measure(path) for measure in meters] for _ in range(ROUNDS)]
            (quick, few), (slow, many) = map(min, zip(*rounds, strict=True))
            outcome = "met" if few == many and slow / quick <= GROWTH else "MISSED"
            print(
                f"{name:26}{f'{few}, {many}':>10}{quick * 1000:>7.0f} ms{slow * 1000:>7.0f} ms{slow / quick:>7.1f}x"
                f"  same queries, at most {GROWTH}x: {outcome}"
            )


if __name__ == "__main__":
    main()
