# check: waits_for_a_late_payment
# message: The bank may need 60 s
import contextlib

import requests


def pay(url, reference, amount):
    with contextlib.suppress(requests.RequestException):
        response = requests.post(url, json={"reference": reference, "amount": amount}, timeout=10)
        if response.status_code in (201, 402):
            return "paid" if response.status_code == 201 else "failed"
    found = requests.get(f"{url}/{reference}", timeout=10)
    return "failed" if found.status_code == 404 else found.json()["status"]
