"""The cases of checks.py as one would write them for pytest, with `responses` and no real sleep."""

import os
import time
from itertools import cycle, islice

import pytest
import requests
import responses
from solution import fetch

URL = "https://api.example.test"
OK = {"json": {"stock": 3}}
BROKEN, SILENT = {"body": requests.ConnectionError()}, {"body": requests.ReadTimeout()}
CASES = [
    [OK],
    [503, OK],
    [500, 502, 503, OK],
    [BROKEN, OK],
    [SILENT, OK],
    [BROKEN, OK],
    [{"status": 429, "headers": {"Retry-After": "7"}}, OK],
    [404],
    [{"body": "<html>"}],
    [503, 502, 400],
    [503] * 5,
    [BROKEN, 503, SILENT, 500, OK],
]


@pytest.mark.parametrize("steps", list(islice(cycle(CASES), int(os.environ.get("TESTS", len(CASES))))))
@responses.activate
def test_case(steps, monkeypatch):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    for step in steps:
        responses.get(URL, **({"status": step} if isinstance(step, int) else step))
    if steps[-1] is OK:
        assert fetch(URL) == OK["json"]
    else:
        with pytest.raises((requests.RequestException, RuntimeError)):
            fetch(URL)
    assert len(responses.calls) == len(steps) == len(waits) + 1
    assert all(call.request.req_kwargs["timeout"] <= 10 for call in responses.calls)
