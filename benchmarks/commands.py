"""Each command that reads the course or the database, from a cold start, at the usual size and at ten times that."""

import shlex
import subprocess
import time
from dataclasses import replace
from statistics import median

from benchmarks.grown_site import CLASS, EXERCISE, grown_site
from benchmarks.routes import print_growth
from tests.fixtures.server import LiveServer
from tests.fixtures.services import Redis
from tests.fixtures.site import RETRYLAB, environment_for
from tests.grading.queue.processes import LiveWorker

SOLUTION = f"course/exercises/{EXERCISE}/solution.py"
COMMANDS = [
    "--help",
    "doctor",
    f"grade {EXERCISE} {SOLUTION}",
    f"submit {EXERCISE} {SOLUTION}",
    f"check {EXERCISE}",
    "new course another",
    "new lesson another",
    "new exercise another",
    "user add new@example.test --instructor",
    "user reset new@example.test",
    "user token new@example.test",
    "class add Another",
    "class list",
    "class share Another grace@example.test",
    "roster import Another roster.csv",
    "roster invitations Another",
    f"class assign Another Week {EXERCISE} --due 2027-01-01",
    "class extend Another Week s1@example.test --days 1",
    "roster remove Another s1@example.test",
    f"gradebook {CLASS}",
    f"class regrade {CLASS} first-request --apply",
    "backup site.backup",
    "restore site.backup",
]


def since(started):
    return 1000 * (time.perf_counter() - started)


def commands_that_end(site, folder):
    (folder / "roster.csv").write_text(site.roster)
    started = time.perf_counter()
    with LiveServer(site.settings) as server:
        yield "serve, until it answers", since(started)
        environment = environment_for(site.settings)
        environment |= {"RETRYLAB_URL": server.url, "RETRYLAB_TOKEN": site.token(site.students[0])}
        for command in COMMANDS:
            if command.startswith("restore"):
                environment["RETRYLAB_DATABASE_URL"] = f"sqlite:///{folder}/restored.db"
            started = time.perf_counter()
            run = subprocess.run([*RETRYLAB, *shlex.split(command)], cwd=folder, env=environment, capture_output=True)
            yield " ".join(command.split()[:2]), since(started)
            assert run.returncode == 0, (command, run.stdout, run.stderr)


def commands_that_stay(site, folder):
    with Redis(folder) as redis:
        started = time.perf_counter()
        with LiveWorker(replace(site.settings, broker_url=redis.url), "--workers", "1"):
            yield "worker, until it is ready", since(started)

    started, command = time.perf_counter(), [*RETRYLAB, "fake-server", EXERCISE, "returns_the_json"]
    with subprocess.Popen(command, env=environment_for(site.settings), stdout=subprocess.PIPE) as fake:
        assert fake.stdout.readline().startswith(b"Playing")
        yield "fake-server, until it listens", since(started)
        fake.terminate()

    with LiveServer(site.settings, "--reload") as server, server.client() as http:
        polls = []
        for _ in range(9):
            time.sleep(0.25)  # as a page does
            polls.append(1000 * http.get("/api/course/revision").elapsed.total_seconds())
        yield "serve --reload, a page's poll", median(polls)
        lesson, started = next(iter(site.course.lessons.values())), time.perf_counter()
        lesson.path.write_text(f"{lesson.path.read_text()}\nJust saved.\n")
        while "Just saved." not in http.get(f"/lessons/{lesson.id}").text:
            time.sleep(0.01)
        yield "serve --reload, from a save to its page", since(started)


def measure(scale):
    with grown_site(scale) as site:
        folder = site.settings.data.parent
        return site.size, dict([*commands_that_end(site, folder), *commands_that_stay(site, folder)])


def main():
    sizes, milliseconds = zip(measure(1), measure(10), strict=True)
    print_growth(sizes, *milliseconds)


if __name__ == "__main__":
    main()
