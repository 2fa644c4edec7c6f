"""`resilient-fetch` passes every usual design, and catches each broken rule on each path."""

import pytest

from benchmarks.jitter import RIGHT, WRONG, after_every_fault
from graders.authoring.exercise import load_exercise
from graders.report.checks import gist
from tests.fixtures.grading import status_of

CLIENT = """
import calendar, email.utils, random, time, requests

def asked_for(response):
    value = response.headers.get("Retry-After", "")
    date = email.utils.parsedate(value)
    return int(value) if value.isdigit() else calendar.timegm(date) - time.time() if date else 0

def fetch_json(url):
    previous, path = 1, None
    for n in range(9):
        slip = lambda name: name == {slip!r} and path == {path!r} and n == {attempt}
        asked = 0
        try:
            too_patient = {slip!r} == "timeout" and path == {path!r} and n == {attempt} + 1
            response = requests.get(url, timeout=11 if too_patient else 10)
        except requests.RequestException:
            path = "network"
        else:
            path = "status"
            if response.status_code not in (408, 429, 500, 502, 503, 504):
                if not (response.status_code >= 400 and slip("retries a permanent status")):
                    response.raise_for_status()
                    return response.json()
            asked = asked_for(response)
        if slip("gives up") or (n >= 4 and not slip("sixth attempt")) or (asked > 60 and not slip("waits too long")):
            time.sleep(slip("final wait"))
            raise RuntimeError
        previous = backoff = (lambda uniform, n, previous: {formula})(random.uniform, n, previous)
        if slip("no jitter"):
            backoff = 2**n
        if slip("no growth"):
            backoff = random.uniform(0.9, 1.1)
        time.sleep(0 if slip("no wait") else backoff if slip("ignores Retry-After") else max(backoff, asked))
"""
PATHS = ("status", "network")
SLIPS = [
    *((slip, path, n) for slip in ("gives up", "no wait", "no jitter", "timeout") for path in PATHS for n in (0, 3)),
    *(("no growth", path, n) for path in PATHS for n in (1, 3)),
    *((slip, path, 4) for slip in ("sixth attempt", "final wait") for path in PATHS),
    *(
        (slip, "status", n)
        for slip in ("retries a permanent status", "ignores Retry-After", "waits too long")
        for n in (0, 3)
    ),
]


@pytest.fixture(scope="module")
def exercise(repository):
    return load_exercise(repository / "exercises" / "resilient-fetch")


@pytest.mark.parametrize("jitter", RIGHT)
def test_every_usual_jitter_passes(grader, exercise, jitter):
    verdict = grader.grade(exercise, CLIENT.format(formula=RIGHT[jitter], slip=None, path=None, attempt=0))
    assert [gist(check) for check in verdict.checks if not check.passed] == []


@pytest.mark.parametrize(("slip", "path", "attempt"), SLIPS)
def test_one_slip_on_one_path_is_caught(grader, exercise, slip, path, attempt):
    source = CLIENT.format(formula=RIGHT["±10%"], slip=slip, path=path, attempt=attempt)
    assert status_of(grader, exercise, source) == "failed"


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("asked > 60", "asked > 60 and response.status_code in (429, 503)"),
        ("asked = asked_for(response)", "asked = asked_for(response); response.content.decode()"),
        ("asked = 0\n", "asked = asked if n else 0\n"),
        ("parsedate(value)", "parsedate(value.replace('  ', '?'))"),
        ("int(value) if value.isdigit()", "int(value.split('-')[0]) if value[:1].isdigit()"),
    ],
)
def test_a_careless_reading_of_the_response_is_caught(grader, exercise, right, wrong):
    source = CLIENT.format(formula=RIGHT["±10%"], slip=None, path=None, attempt=0)
    assert status_of(grader, exercise, source.replace(right, wrong)) == "failed"


@pytest.mark.parametrize("formula", ["min(60, uniform(1, 3 * previous))", "min(50, uniform(1.8, 2.2) * previous)"])
def test_backoff_may_grow_from_a_wait_that_retry_after_set(grader, exercise, formula):
    source = CLIENT.format(formula=formula, slip=None, path=None, attempt=0)
    assert grader.grade(exercise, f"{source}        previous = max(backoff, asked)").status == "passed"


def test_a_counter_on_a_library_is_not_jitter(grader, exercise):
    source = CLIENT.format(formula="2**n * (1 + requests.loads / 97 % 0.5)", slip=None, path=None, attempt=0)
    verdict = grader.grade(exercise, f"{source}requests.loads = getattr(requests, 'loads', 0) + 1")
    assert "20 clients all waited" in gist(next(check for check in verdict.checks if not check.passed))


def test_backoff_that_carries_over_to_the_next_call_is_caught(grader, exercise):
    source = (exercise.folder / "solution.py").read_text().replace("(attempt - 1)", "next(_retries)")
    failed = next(c for c in grader.grade(exercise, f"{source}_retries = itertools.count()").checks if not c.passed)
    assert "every call starts near 1 s" in gist(failed)


@pytest.mark.parametrize("jitter", RIGHT)
def test_right_jitter_passes_on_many_seeds(jitter):
    assert all(after_every_fault(RIGHT[jitter], seed) for seed in range(50))


@pytest.mark.parametrize("jitter", WRONG)
def test_wrong_backoff_fails_on_many_seeds(jitter):
    assert not any(after_every_fault(WRONG[jitter], seed) for seed in range(50))
