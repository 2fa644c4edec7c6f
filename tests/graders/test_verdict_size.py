"""A stored verdict is bounded, and its first failure stays readable."""

import pytest

from graders.model.size import MAX_VERDICT_BYTES
from graders.model.stored import encode_verdict
from graders.report.presentation import present

NOISY = """
import random, requests
def noise(size): return "".join(map(chr, random.choices(range(0x1F300, 0x1F600), k=size)))
def solve(url):
    print(noise(20_000))
    for _ in range({requests}):
        requests.post(url + "/" + noise(60), data=noise(1500).encode())
    raise ValueError(noise(2000))
"""


@pytest.mark.parametrize(("checks", "requests"), [(12, 3), (2, 90), (1, 400)])
def test_a_noisy_submission_fits_and_keeps_its_first_failure(grade, checks, requests):
    check = "@check(server=reply(), max_requests=500)\ndef rule_{}(run): rules.attempts(run, 2)\n"
    verdict = grade("".join(map(check.format, range(checks))), NOISY.format(requests=requests))
    shown = present(verdict)
    assert len(encode_verdict(verdict).encode()) <= MAX_VERDICT_BYTES
    assert len(shown["checks"]) == checks and all(each["message"] for each in shown["checks"])
    assert shown["checks"][0]["message"].startswith("Attempt 3 came after a 200")
    first = shown["history"][0]
    assert "Host: api.example.test" in first["attempts"][first["broke_attempt"]]["request"]
