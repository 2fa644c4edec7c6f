import time

import requests

OUTCOMES = {201: "paid", 402: "failed"}
RECORDED_WITHIN = 60
GIVE_UP_AFTER = 120


def send(url, reference, amount):
    """Return "paid" or "failed", or None if the outcome is unknown."""
    payment = {"reference": reference, "amount": amount}
    try:
        response = requests.post(url, json=payment, timeout=10, allow_redirects=False)
    except requests.RequestException:
        return None
    return OUTCOMES.get(response.status_code)


def look_up(url, reference):
    """Return "paid", "failed" or "missing", or None if the bank said none of these."""
    try:
        response = requests.get(f"{url}/{reference}", timeout=10, allow_redirects=False)
        if response.status_code == 404:
            return "missing"
        status = response.json()["status"]
    except (requests.RequestException, KeyError, TypeError):
        return None
    return status if response.status_code == 200 and status in ("paid", "failed") else None


def pay(url, reference, amount):
    """Send the payment once, and return "paid", "failed" or "unknown"."""
    if outcome := send(url, reference, amount):
        return outcome
    post_ended = time.monotonic()
    # The clock is read before each lookup, because the payment may arrive while a 404 is on its way back.
    while (asked_after := time.monotonic() - post_ended) < GIVE_UP_AFTER:
        found = look_up(url, reference)
        if found in ("paid", "failed"):
            return found
        if found == "missing" and asked_after >= RECORDED_WITHIN:
            return "failed"
        time.sleep(10)
    return "unknown"
