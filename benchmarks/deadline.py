"""500 learners submit resilient-fetch at one moment and await their verdicts, while another reads a lesson.

The queue's rate is set against that of `retrylab grade` on the same files. The learners run on the same cores.
"""

import asyncio
import gzip
import json
import random
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

from sqlalchemy import func, select

from course_app.app import create_app
from course_app.course.loading import load_course
from course_app.grading.models import StoredVerdict
from course_app.platform.settings import Settings
from course_app.platform.storage.database import db, utc_now
from tests.fixtures.server import LiveServer
from tests.fixtures.site import RETRYLAB, environment_for
from tests.grading.queue.harness import enrol

LEARNERS = 500
EXERCISE = "resilient-fetch"
SECONDS_BETWEEN_PAGES = 0.1
RATE_TARGET, P95_TARGET_MS = 0.75, 250


class Browser:
    """One kept-alive connection, on bare streams: an HTTP library would take the graders' CPU time."""

    def __init__(self, token, streams):
        self.token, (self.reader, self.writer) = token, streams

    async def request(self, method, path, body=b""):
        head = (
            f"{method} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {self.token}\r\n"
            f"Accept-Encoding: gzip\r\nIdempotency-Key: deadline\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        self.writer.write(head.encode() + body)
        head = await self.reader.readuntil(b"\r\n\r\n")
        assert head.split()[1] in (b"200", b"202"), head
        content = await self.reader.readexactly(int(head.partition(b"Content-Length: ")[2].split()[0]))
        return gzip.decompress(content) if b"Content-Encoding: gzip" in head else content


async def hand_in(browser, code):
    body = json.dumps({"exercise": EXERCISE, "code": code}).encode()
    submission = json.loads(await browser.request("POST", "/api/submissions", body))
    while "retry_after" in submission:
        await asyncio.sleep(submission["retry_after"] * random.uniform(1, 1.25))
        submission = json.loads(await browser.request("GET", f"/api/submissions/{submission['id']}"))
    return submission["status"]


async def open_page(port, token, path):
    started = time.perf_counter()
    browser = Browser(token, await asyncio.open_connection("127.0.0.1", port))
    await browser.request("GET", path)
    browser.writer.close()
    return 1000 * (time.perf_counter() - started)


async def rush(port, tokens, sources, lesson_path):
    """When the rush began, each learner's result, and the milliseconds that each lesson page took meanwhile."""
    await open_page(port, tokens[0], lesson_path)
    browsers = [Browser(token, await asyncio.open_connection("127.0.0.1", port)) for token in tokens]
    began, pages = utc_now(), []
    results = asyncio.gather(*map(hand_in, browsers, sources))
    while not results.done():  # On a schedule, so that a slow spell is sampled as often as a quick one.
        pages.append((utc_now(), asyncio.create_task(open_page(port, tokens[0], lesson_path))))
        await asyncio.sleep(SECONDS_BETWEEN_PAGES)
    for browser in browsers:
        browser.writer.close()
    return began, await results, [(at, await page) for at, page in pages]


def batch_rate(settings, sources):
    (folder := settings.data / "batch").mkdir()
    for number, source in enumerate(sources):
        (folder / f"{number}.py").write_text(source)
    started = time.perf_counter()
    command = [*RETRYLAB, "grade", EXERCISE, str(folder)]
    subprocess.run(command, env=environment_for(settings), check=True, stdout=subprocess.DEVNULL)
    return len(sources) / (time.perf_counter() - started)


def database_bytes():
    pragma = db.connection().exec_driver_sql
    return (pragma("PRAGMA page_count").scalar() - pragma("PRAGMA freelist_count").scalar()) * pragma(
        "PRAGMA page_size"
    ).scalar()


def main():
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(data=Path(folder))
        course, app = load_course(settings.course), create_app(settings)
        exercise = course.exercises[EXERCISE]
        sources = [f"{exercise.tasks['python'].solution}# learner {number}\n" for number in range(LEARNERS)]
        tokens = enrol(app, LEARNERS)
        batch = batch_rate(settings, sources)
        with app.app_context(), LiveServer(settings) as server:
            empty = database_bytes()
            began, results, pages = asyncio.run(rush(server.port, tokens, sources, f"/lessons/{exercise.lesson_id}"))
            drained = db.scalar(select(func.max(StoredVerdict.graded_at)))
            stored = (database_bytes() - empty) / LEARNERS

    rate = LEARNERS / (drained - began).total_seconds()
    times = [milliseconds for at, milliseconds in pages if at < drained]
    p95 = statistics.quantiles(times, n=20)[-1]
    rows = [
        ("verdicts", dict(Counter(results)), f"{LEARNERS} passed", results == ["passed"] * LEARNERS),
        (
            "queue / batch rate",
            f"{rate:.1f}/s / {batch:.1f}/s = {rate / batch:.2f}",
            RATE_TARGET,
            rate / batch >= RATE_TARGET,
        ),
        ("lesson page, p95", f"{p95:.0f} ms", f"{P95_TARGET_MS} ms", p95 < P95_TARGET_MS),
    ]
    for label, figure, target, met in rows:
        print(f"{label:<28}{figure!s:<28}target {target}: {'met' if met else 'MISSED'}")
    print(f"{'lesson page, median, worst':<28}{statistics.median(times):.0f} ms, {max(times):.0f} ms, of {len(times)}")
    print(f"{'stored for each submission':<28}{stored:,.0f} bytes, for {len(sources[0].encode()):,} bytes of code")


if __name__ == "__main__":
    main()
