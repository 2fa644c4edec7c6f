# Each attempt runs on a thread, and the caller waits at most 3 s for it. A slow attempt may overlap the next one.
import queue
import random
import ssl
import threading
import time

import httpx

NETWORK_FAULTS = (httpx.TimeoutException, httpx.NetworkError, httpx.RemoteProtocolError)


def is_bad_certificate(error):
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None


def attempt(url, seconds):
    """Return the response, or None after a network fault or when `seconds` have passed."""
    results = queue.Queue()

    def send():
        try:
            results.put(httpx.get(url, timeout=5))
        except NETWORK_FAULTS as error:
            results.put(error if is_bad_certificate(error) else None)
        except Exception as error:
            results.put(error)

    threading.Thread(target=send, daemon=True).start()
    try:
        return results.get(timeout=seconds)
    except queue.Empty:
        return None


def fetch_json(url, seconds):
    deadline = time.monotonic() + seconds
    while True:
        response = attempt(url, min(3, deadline - time.monotonic()))
        if isinstance(response, Exception):
            raise response
        if response is not None and response.status_code != 503:
            return response.raise_for_status().json()
        wait = random.uniform(0.5, 2)
        if time.monotonic() + wait >= deadline:
            raise TimeoutError
        time.sleep(wait)
