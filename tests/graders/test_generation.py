"""Generated cases cover what they promise, and a failure is shown in its shortest scenario."""

from itertools import pairwise, product

import pytest

from graders import RetryPolicy, at_every_position, catalogue, sequences
from graders.report.checks import gist

POLICY = """
POLICY = RetryPolicy(attempts=4, statuses=(502, 503), longest_retry_after=60)
@check(cases=POLICY.on_every_attempt(POLICY.faults) + POLICY.ending_with([catalogue.error(503, retry_after=61)]))
def obeys(run):
    POLICY.judge(run)
"""
LOOP = """
import time, requests
calls = 0
def solve(url):
    global calls
    calls += 1
    for attempt in range(1, 5):
        try:
            response = requests.get(url, timeout=5)
            response.raise_for_status()
            return response.json()
        except requests.RequestException as error:
            status = getattr(error.response, "status_code", None)
            if attempt == 4 or (status and "Retry-After" in error.response.headers) or ({bug}):
                raise
        time.sleep(1)
"""


@pytest.mark.parametrize(("size", "length"), [(1, 3), (2, 5), (9, 3), (15, 5)])
def test_every_event_stands_at_every_position(size, length):
    stories = at_every_position(range(size), length)
    assert [sorted(column) for column in zip(*stories, strict=True)] == [list(range(size))] * length


def test_in_sequences_every_event_follows_every_other():
    stories = sequences("abcde", length=6, count=2)
    assert {pair for story in stories for pair in pairwise(story)} == set(product("abcde", repeat=2))
    assert stories == sequences("abcde", length=6, count=2) != sequences("abcde", length=6, count=2, seed="other")


def test_every_fault_is_played_in_a_first_and_in_a_later_call():
    policy = RetryPolicy(attempts=3, statuses=(503, 429))
    stories = [each.story for each in policy.on_every_attempt(policy.faults)]
    for calls in (slice(0, 1), slice(1, None)):
        assert {step for story in stories for script in story[calls] for step in script} == set(policy.faults)


def test_a_policy_passes_code_that_obeys_it(grade):
    assert grade(POLICY, LOOP.format(bug=False)).status == "passed"


@pytest.mark.parametrize(
    ("bug", "attempts", "ending"),
    [
        ("status == 502", [1], "after a 502, on attempt 1. That fault is temporary, so try again."),
        ("status == 502 and attempt == 3", [3], "after a 502, on attempt 3. That fault is temporary, so try again."),
        ("status == 503 and calls > 1", [1, 1], "This was in call 2 of solve()."),
    ],
)
def test_a_bug_on_a_rare_path_is_found_and_shown_in_its_shortest_scenario(grade, bug, attempts, ending):
    verdict = grade(POLICY, LOOP.format(bug=bug))
    [timeline] = verdict.history
    assert gist(verdict.checks[0]).endswith(ending)
    assert [sum(each.call == call for each in timeline.attempts) for call in range(len(timeline.calls))] == attempts
    assert timeline.broke_attempt == len(timeline.attempts) - 1


def test_a_sequence_of_operations_is_shrunk(grade):
    checks = """
        def operations(*names):
            return case(calls=[call(), *map(method, names)], names=names)
        @check(cases=generate(operations, sequences(["up", "down", "reset"], length=30)))
        def counts(run, names):
            count = 0
            for name, made in zip(names, run.calls[1:]):
                count = {"up": count + 1, "down": count - 1, "reset": 0}[name]
                rules.returns(made, count)
    """
    code = """
        class solve:
            n = 0
            def up(self): self.n += 1; return self.n
            def down(self): self.n -= 1; return self.n
            def reset(self): return 0
    """
    names = [call.name for call in grade(checks, code).history[0].calls]
    assert len(names) == 4 and names[2] == "reset"


def test_the_catalogue_has_every_kind_of_error_body():
    bodies = [each.body for each in catalogue.errors((408, 429, 500, 502, 503, 504))]
    assert b"" in bodies and any(body.startswith(b"{") for body in bodies) and not all(map(bytes.isascii, bodies))


def test_a_case_in_doubt_is_played_again_under_new_seeds(grade):
    checks = """
        @check(cases=[case(calls=call()), case(calls=call())])
        def draws(run):
            if len(run.earlier) < 7:
                raise rules.Doubt
            assert len({each.result for each in (run, *run.earlier, *run.other_cases)}) in (8, 16)
    """
    assert grade(checks, "import random\ndef solve(): return random.random()").status == "passed"
    assert grade(checks, "def solve(): return 4").status == "failed"


def test_a_check_that_never_decides_is_the_authors_error(grade):
    verdict = grade("@check(calls=call())\ndef doubts(run): raise rules.Doubt", "def solve(): pass")
    assert (verdict.status, verdict.defect.kind) == ("error", "never_decides")
