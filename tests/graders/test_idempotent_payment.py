"""`idempotent-payment` passes every design that its task allows, and catches each broken rule on each path."""

import pytest

from benchmarks.growth import RIGHT, WRONG, passing_cases
from graders.authoring.exercise import load_exercise
from tests.fixtures.grading import status_of

CLIENT = """
import itertools, os, random, time, uuid, requests

counter, unpaid = itertools.count(), {{}}

def pay(url, amount):
    key, body, timeout = {key}, {{"amount": amount}}, 10
    unpaid[amount] = key
    for n in range(9):
        try:
            response = requests.post(url, json=body, headers={{"Idempotency-Key": key}}, timeout=timeout)
            path = response.status_code
        except requests.RequestException as error:
            path = type(error).__name__
        if path == 201:
            unpaid.pop(amount, None)
            return response.json()["id"]
        retry = n < 4 and (isinstance(path, str) or path in (409, 429, 502, 503, 504))
        wait = 2**n
        {change}
        if not retry:
            raise RuntimeError(path)
        time.sleep(wait)
"""
FRESH = "str(uuid.uuid4())"
PATHS = (409, 429, "ConnectTimeout", "ChunkedEncodingError")
CROWDED = (409, 429, 502, 503, 504, "ConnectionError", "ReadTimeout", "ChunkedEncodingError")
ALLOWED = [
    "wait = 0.001 * 2**n",
    "wait = 60 * (n + 1)",
    "wait = 0.5 * n",
    "wait = random.uniform(0, n + 1)",
    "wait = 0.1 * 2**n + random.random()",
    "wait = (n + 1) * (5 if path == 429 else 0.1)",
    "wait = random.uniform(0, min(10, (5 if path == 429 else 1) * 2**n))",
    "wait = 0.1 * (n + 1) + random.random()",
    "timeout = 1",
    "if n == 4 and path in (409, 429, 502, 503, 504): time.sleep(wait)",
]
SLIPS = [
    *(
        f"if path == {path!r}: {slip}"
        for path in PATHS
        for slip in ("retry = n < 3", "retry = n < 5", "wait = 0", "wait = 1", f"key = {FRESH}", "timeout = 11")
    ),
    *(f"if path == {path!r}: wait = random.uniform(0.5, 1.5)" for path in CROWDED),
    *(f"if path == {status}: retry = n < 4" for status in (400, 408, 422, 425, 500, 501)),
    "if path == 400 and n: retry = n < 4",
    "if not retry: time.sleep(1)",
    "if not retry: return None",
    "if n == 4: return None",
    "if n == 3: timeout = 0.5",
    "body['attempt'] = n",
    "if path == 502: response.content.decode()",
    "wait = 2 ^ (n + 1)",
    "wait = 8 / 2**n",
]
BAD_KEYS = [
    "''",
    "'payment'",
    "str(amount)",
    "str(time.time_ns())",
    "str(next(counter))",
    "str(random.Random(next(counter)).random())",
    "str(vars(requests).setdefault('keys', itertools.count()).__next__())",
    f"unpaid.get(amount) or {FRESH}",
]


@pytest.fixture(scope="module")
def status(grader, repository):
    exercise = load_exercise(repository / "exercises" / "idempotent-payment")
    return lambda key=FRESH, change="pass": status_of(grader, exercise, CLIENT.format(key=key, change=change))


@pytest.mark.parametrize("change", ALLOWED)
def test_what_the_task_allows_passes(status, change):
    assert status(change=change) == "passed"


def test_thread_safety_is_not_required(grader, repository):
    source = CLIENT.format(key=FRESH, change="pass").replace("amount):", "amount):\n    global key, body")
    assert grader.grade(load_exercise(repository / "exercises" / "idempotent-payment"), source).status == "passed"


@pytest.mark.parametrize("change", SLIPS)
def test_one_slip_on_one_path_is_caught(status, change):
    assert status(change=change) == "failed"


def test_a_key_from_the_process_id_and_a_fine_clock_passes(status):
    assert status(key="f'{os.getpid()}-{time.time_ns()}'") == "passed"


@pytest.mark.parametrize("key", BAD_KEYS)
def test_a_key_that_can_repeat_is_caught(status, key):
    assert status(key=key) == "failed"


@pytest.mark.parametrize("formula", RIGHT)
def test_growing_waits_all_but_never_fail(formula):
    assert len(passing_cases(RIGHT[formula], 100)) == 100


@pytest.mark.parametrize("formula", WRONG)
def test_other_waits_seldom_pass_even_one_case(formula):
    assert len(passing_cases(WRONG[formula], 50)) <= 2
