"""The twelve cases against a real server on loopback, with real timeouts and real sleeps."""

from pathlib import Path
from threading import Thread

import pytest
import requests
from solution import fetch
from steps import CASES, OK

from graders.judge.live.server import LiveServer


@pytest.mark.parametrize("steps", CASES)
def test_case(steps):
    server = LiveServer(steps, Path(__file__), outage_seconds=0.3)  # The refusal ends before the first retry.
    url, thread = f"http://127.0.0.1:{server.port}", Thread(target=server.serve)
    thread.start()
    try:
        if steps[-1] is OK:
            assert fetch(url) == {"stock": 3}
        else:
            with pytest.raises((requests.RequestException, RuntimeError)):
                fetch(url)
    finally:
        server.stopping = True
        thread.join()
