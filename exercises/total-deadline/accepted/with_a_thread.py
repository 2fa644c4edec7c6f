# Without asyncio: each attempt runs on a thread, and the caller stops waiting for it at the deadline.
import threading
import time
from concurrent.futures import Future

import requests

NETWORK_FAULTS = (requests.ConnectionError, requests.Timeout, requests.exceptions.ChunkedEncodingError)


def get_within(url, seconds):
    future = Future()

    def send():
        try:
            future.set_result(requests.get(url, timeout=5))
        except Exception as error:
            future.set_exception(error)

    # With daemon=True, the program can exit while this thread still runs.
    threading.Thread(target=send, daemon=True).start()
    return future.result(timeout=seconds)


def fetch_json(url, seconds):
    deadline = time.monotonic() + seconds
    while True:
        try:
            response = get_within(url, deadline - time.monotonic())
        except requests.exceptions.SSLError:
            raise  # A retry cannot fix a bad certificate.
        except NETWORK_FAULTS as error:
            fault = error
        else:
            if response.status_code != 503:
                response.raise_for_status()
                return response.json()
            fault = requests.HTTPError("503 Service Unavailable", response=response)
        if time.monotonic() + 1 >= deadline:
            raise TimeoutError(f"No answer within {seconds} s") from fault
        time.sleep(1)
