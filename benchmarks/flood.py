"""20 new accounts flood a site with endless loops, while an honest learner submits, runs a check and runs a snippet.

The learner begins just behind the first wave, when the site knows nothing about any account. The flood ignores
Retry-After. Everything is on loopback and on the same cores. `--cluster` uses PostgreSQL, Redis and `retrylab worker`.
"""

import argparse
import http.client
import itertools
import json
import signal
import statistics
import tempfile
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from course_app.app import create_app
from course_app.course.loading import load_course
from course_app.platform.settings import BUNDLED_COURSE, Settings
from tests.fixtures.server import LiveServer
from tests.fixtures.services import Postgres, Redis
from tests.grading.queue.harness import enrol
from tests.grading.queue.processes import LiveWorker

ACCOUNTS, CONNECTIONS_EACH = 20, 4
FLOOD_SECONDS, FLOOD_PAUSE_SECONDS, LEARNER_PAUSE_SECONDS = 30, 0.5, 0.3
TARGET_SECONDS = 5
EXERCISE = "resilient-fetch"
ENDLESS = "def fetch_json(url):\n    while True:\n        pass\n"
SUBMISSIONS, RUNS = "/api/submissions", "/api/runs"
FLOODS = {"submissions": [SUBMISSIONS], "runs": [RUNS], "both": [SUBMISSIONS, RUNS]}


def ask(port, token, path, body=None):
    headers = {"Authorization": f"Bearer {token}", "Idempotency-Key": uuid.uuid4().hex}
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    try:
        connection.request("POST" if body else "GET", path, body and json.dumps(body).encode(), headers)
        return json.load(connection.getresponse())
    finally:
        connection.close()


def flood(port, token, path, body, stopping):
    with suppress(OSError, http.client.HTTPException):  # The server is stopped with requests still open.
        while not stopping.is_set():
            ask(port, token, path, body)
            stopping.wait(FLOOD_PAUSE_SECONDS)


def seconds_to_pass(port, token, path, body):
    started = time.perf_counter()
    reply = ask(port, token, path, body)
    while "retry_after" in reply:
        time.sleep(reply["retry_after"])
        reply = ask(port, token, f"{SUBMISSIONS}/{reply['id']}")
    assert reply.get("status") == "passed", reply
    return time.perf_counter() - started


def start_site(stack, cluster):
    """The server, and an API token for each account."""
    settings = Settings(data=Path(stack.enter_context(tempfile.TemporaryDirectory())))
    if cluster:
        postgres, redis = stack.enter_context(Postgres()), stack.enter_context(Redis(settings.data))
        settings = replace(settings, database_url=postgres.url(), broker_url=redis.url)
    tokens = enrol(create_app(settings), ACCOUNTS + 1)
    if cluster:
        stack.enter_context(LiveWorker(settings))
    return stack.enter_context(LiveServer(settings)), tokens


def measure(course, paths, cluster):
    """The honest learner's waits in seconds, by kind of work."""
    exercise = course.exercises[EXERCISE]
    lesson = course.lessons[exercise.lesson_id]
    snippet = next(each for each in lesson.snippets.values() if each.ending == "returns")
    trial = {"exercise": EXERCISE, "check": exercise.spec.checks[0].name}
    work = {
        "submission": (SUBMISSIONS, {"exercise": EXERCISE, "code": exercise.tasks["python"].solution}),
        "run": (RUNS, trial | {"code": exercise.tasks["python"].solution}),
        "snippet": (RUNS, {"lesson": lesson.id, "snippet": snippet.id}),
    }
    waits, stopping = {kind: [] for kind in work}, threading.Event()
    with ExitStack() as stack:
        server, (honest, *flooders) = start_site(stack, cluster)
        pool = stack.enter_context(ThreadPoolExecutor(ACCOUNTS * CONNECTIONS_EACH))
        stack.callback(server.stop, signal.SIGKILL)  # A gentle stop would wait for the flood's runs.
        stack.callback(stopping.set)
        for number, token in itertools.product(range(CONNECTIONS_EACH), flooders):
            pool.submit(flood, server.port, token, paths[number % len(paths)], trial | {"code": ENDLESS}, stopping)
        ends, kinds = time.monotonic() + FLOOD_SECONDS, itertools.cycle(work)
        while time.monotonic() < ends or not all(waits.values()):
            time.sleep(LEARNER_PAUSE_SECONDS)
            waits[kind := next(kinds)].append(seconds_to_pass(server.port, honest, *work[kind]))
    return waits


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cluster", action="store_true")
    parser.add_argument("--only", choices=FLOODS)
    options, course = parser.parse_args(), load_course(BUNDLED_COURSE)
    print(f"{'flood of':<14}{'honest':<12}{'count':>6}{'first':>9}{'median':>9}{'worst':>9}  target")
    for name in [options.only] if options.only else FLOODS:
        for kind, waits in measure(course, FLOODS[name], options.cluster).items():
            figures = "".join(f"{each:>7.2f} s" for each in (waits[0], statistics.median(waits), max(waits)))
            result = "met" if max(waits) <= TARGET_SECONDS else "MISSED"
            print(f"{name:<14}{kind:<12}{len(waits):>6}{figures}  {TARGET_SECONDS} s {result}", flush=True)


if __name__ == "__main__":
    main()
