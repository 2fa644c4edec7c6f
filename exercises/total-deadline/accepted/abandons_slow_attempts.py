# Each attempt runs on a thread that is abandoned after 3 s, so its connection outlives it and overlaps the next.
import queue
import random
import threading
import time

import httpx


def attempt(url, seconds):
    """The response, or None after a network fault or so many seconds."""
    results = queue.Queue()

    def send():
        try:
            results.put(httpx.get(url, timeout=5))
        except httpx.TransportError:
            results.put(None)

    threading.Thread(target=send, daemon=True).start()
    try:
        return results.get(timeout=seconds)
    except queue.Empty:
        return None


def fetch_json(url, seconds):
    deadline = time.monotonic() + seconds
    while True:
        response = attempt(url, min(3, deadline - time.monotonic()))
        if response is not None and response.status_code != 503:
            return response.raise_for_status().json()
        wait = random.uniform(0.5, 2)
        if time.monotonic() + wait >= deadline:
            raise TimeoutError
        time.sleep(wait)
