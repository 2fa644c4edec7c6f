"""The same code gives the same bytes."""

import os
import subprocess
import sys

import msgspec

from graders.report.checks import gist

CHECKS = """
@check(server=[reply(503, headers={"Retry-After": http_date(3)}), reset(), silence(), reply(json=1)], clients=2)
def anything(run):
    assert False, [client.result for client in run.clients]
"""
ERRATIC = """
import asyncio, datetime, logging, os, random, secrets, threading, time, uuid
from concurrent.futures import ThreadPoolExecutor, wait
import httpx, requests

def attempt(url):
    try:
        print(requests.get(url, timeout=random.random()).headers, threading.current_thread())
    except Exception as error:
        print(repr(error), object())

async def race(url):
    async with httpx.AsyncClient() as client:
        done, _ = await asyncio.wait([asyncio.create_task(client.get(f"{url}/{n}")) for n in range(4)])
    return [task.result().url.path for task in done]

def solve(url):
    logging.basicConfig(format="%(asctime)s %(process)d %(thread)d %(message)s")
    logging.warning("starting")
    with ThreadPoolExecutor(3) as pool:
        futures = [pool.submit(attempt, url) for _ in range(4)]
        order = [futures.index(future) for future in wait(futures).done]
    chance = random.Random().random(), random.SystemRandom().random(), secrets.token_hex(), os.urandom(4)
    return order, asyncio.run(race(url)), chance, str(uuid.uuid4()), list({"a", "b", "c"}), time.strftime("%c %Z")
"""
# A process that wakes often interrupts the others more than one that never rests.
BURSTS = "import time\nfor _ in range(10**5): sum(range(20_000)), time.sleep(0.003)"
IN_ANOTHER_PROCESS = """
import sys, msgspec, pathlib
from graders.authoring.exercise import load_exercise
from graders.grader import Grader
source = sys.stdin.read()
with Grader(preload=[source]) as grader:
    sys.stdout.buffer.write(msgspec.json.encode(grader.grade(load_exercise(pathlib.Path(sys.argv[1])), source)))
"""


def test_a_hundred_runs_under_load_are_identical(grader, make_exercise):
    exercise = make_exercise(CHECKS)
    load = subprocess.Popen([sys.executable, "-c", BURSTS])
    try:
        verdicts = {msgspec.json.encode(grader.grade(exercise, ERRATIC)) for _ in range(100)}
    finally:
        load.kill()
        load.wait()
    assert len(verdicts) == 1
    assert b"Tue Jan 15 21:00" in verdicts.pop()


def test_the_hosts_zone_and_locale_change_nothing(grader, make_exercise, repository):
    exercise = make_exercise(CHECKS)
    elsewhere = subprocess.run(
        [sys.executable, "-c", IN_ANOTHER_PROCESS, exercise.folder],
        input=ERRATIC.encode(),
        env=os.environ | {"TZ": "<-0330>3:30", "LC_ALL": "POSIX", "PYTHONUTF8": "0", "PYTHONHASHSEED": "7"},
        capture_output=True,
        cwd=repository,
    )
    assert elsewhere.stdout == msgspec.json.encode(grader.grade(exercise, ERRATIC)), elsewhere.stderr


def test_only_the_hash_of_text_differs_between_clients(grade):
    checks = """
        @check(clients=3, calls=call())
        def hashes(run):
            assert False, [len(set(each)) for each in zip(*(client.result for client in run.clients))]
    """
    code = "def solve(): return hash('a'), hash((1, (b'a',))), hash(7), hash((1, 2.5)), hash('a') - hash('a')"
    assert gist(grade(checks, code).checks[0]) == "[3, 3, 1, 1, 1]"


def test_each_client_has_its_own_module_and_chance(grade):
    checks = """
        @check(clients=3, calls=[call(), call()])
        def separate(run):
            counts, *draws = zip(*(client.result for client in run.clients))
            assert counts == (2, 2, 2), counts
            assert all(len(set(each)) == 3 for each in draws), draws
    """
    code = """
        import os, random, secrets, time, uuid
        calls, at_import, own = [], random.random(), random.Random()
        def solve():
            calls.append(1)
            return len(calls), at_import, own.random(), secrets.token_hex(), uuid.uuid4().hex, os.getpid(), time.time()
    """
    assert gist(grade(checks, code).checks[0]) == ""
