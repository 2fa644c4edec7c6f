# check: looks_up_an_unknown_outcome
# message: sent the payment again
import contextlib

import requests


def pay(url, reference, amount):
    for _ in range(2):
        with contextlib.suppress(requests.RequestException):
            response = requests.post(url, json={"reference": reference, "amount": amount}, timeout=10)
            if response.status_code in (201, 402):
                return "paid" if response.status_code == 201 else "failed"
        found = requests.get(f"{url}/{reference}", timeout=10)
        if found.status_code == 200:
            return found.json()["status"]
    return "unknown"
