# check: waits_for_a_late_payment
# message: The bank may need 60 s
import contextlib
import time

import requests


def pay(url, reference, amount):
    with contextlib.suppress(requests.RequestException):
        response = requests.post(url, json={"reference": reference, "amount": amount}, timeout=10)
        if response.status_code in (201, 402):
            return "paid" if response.status_code == 201 else "failed"
    post_ended = time.monotonic()
    while time.monotonic() - post_ended < 120:
        with contextlib.suppress(requests.RequestException, KeyError, TypeError):
            found = requests.get(f"{url}/{reference}", timeout=10)
            if found.status_code == 404 and time.monotonic() - post_ended >= 60:
                return "failed"
            if found.status_code == 200 and found.json()["status"] in ("paid", "failed"):
                return found.json()["status"]
        time.sleep(10)
    return "unknown"
