"""Verdicts that use many hosts, many pieces, scratch files or a listed library, at a usual size and ten times that."""

import tempfile
import time
from pathlib import Path
from statistics import median

from graders.authoring.exercise import load_exercise
from graders.grader import Grader

WITH_REQUESTS = """import contextlib, requests
def solve(urls):
    for url in urls:
        with contextlib.suppress(requests.ConnectionError):
            return requests.get(url).text"""
WITH_AIOHTTP = """import aiohttp, contextlib
async def solve(urls):
    async with aiohttp.ClientSession() as session:
        for url in urls:
            with contextlib.suppress(aiohttp.ClientError):
                return await (await session.get(url)).text()"""
WITH_A_LOG = """import logging
def solve(urls):
    logging.basicConfig(filename="client.log")
    for number in range(200 * len(urls)):
        logging.warning("attempt %d", number)
    return "last" """
FAILOVER = "{**{host: bad_certificate() for host in HOSTS}, HOSTS[-1]: reply(body='last')}"
STREAM = "pieces(reply(chunked=True), [(second, 'last') for second in range(20 * len(HOSTS))])"
CHECKS = """from graders import *
HOSTS = [f"{{number}}.example" for number in range({size})]
@check(server={server}, calls=call([f"https://{{host}}" for host in HOSTS]))
def ends(run):
    assert run.result.endswith("last")"""
WORK = {
    "5 hosts with requests": (FAILOVER, "[]", WITH_REQUESTS),
    "5 hosts with aiohttp": (FAILOVER, "[aiohttp]", WITH_AIOHTTP),
    "100 pieces": (STREAM, "[]", WITH_REQUESTS),
    "1,000 lines to a log file": ("reply()", "[]", WITH_A_LOG),
}


def milliseconds(grader, server, libraries, code, size):
    """Of the first verdict, and the median of the later ones."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "starter.py").write_text("def solve(urls): ...")
        Path(folder, "task.md").write_text(f"---\nlibraries: {libraries}\n---\n")
        Path(folder, "checks.py").write_text(CHECKS.format(server=server, size=size))
        exercise, times = load_exercise(Path(folder)), []
    for _ in range(8):
        started = time.perf_counter()
        assert grader.grade(exercise, code).status == "passed"
        times.append(1000 * (time.perf_counter() - started))
    return times[0], median(times[1:])


if __name__ == "__main__":
    with Grader() as warm_grader:
        for name, work in WORK.items():
            (first, usual), (_, large) = (milliseconds(warm_grader, *work, size) for size in (5, 50))
            print(f"{name:28}first {first:6.0f} ms, then {usual:5.1f} ms; ten times the size: {large / usual:.1f}x")
