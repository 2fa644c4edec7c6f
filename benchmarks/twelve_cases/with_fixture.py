"""The twelve cases with the `fake_network` fixture."""

import os
from itertools import cycle, islice

import pytest
import requests
from solution import fetch
from steps import CASES, OK

from graders import URL, rules


@pytest.mark.parametrize("steps", list(islice(cycle(CASES), int(os.environ.get("TESTS", len(CASES))))))
def test_case(steps, fake_network):
    fake_network.serve(steps)
    if steps[-1] is OK:
        assert fetch(URL) == {"stock": 3}
    else:
        with pytest.raises((requests.RequestException, RuntimeError)):
            fetch(URL)
    rules.attempts(fake_network.run, len(steps))
    rules.waits_before_retrying(fake_network.run)
    rules.times_out(fake_network.run, within=10)
