# check: looks_up_an_unknown_outcome
# message: The POST met a 500, so its outcome is unknown
import contextlib
import time

import requests


def pay(url, reference, amount):
    with contextlib.suppress(requests.RequestException):
        response = requests.post(url, json={"reference": reference, "amount": amount}, timeout=10)
        return "paid" if response.status_code == 201 else "failed"
    while (found := requests.get(f"{url}/{reference}", timeout=10)).status_code == 404:
        time.sleep(10)
    return found.json()["status"]
