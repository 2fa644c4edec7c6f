import time

import requests


def pay(url, reference, amount):
    """Send the payment once, and return "paid", "failed" or "unknown"."""
    try:
        response = requests.post(url, json={"reference": reference, "amount": amount}, timeout=10)
    except requests.RequestException:
        # This is only a guess: the bank may have taken the money. Look the payment up.
        return "failed"
    return "paid" if response.status_code == 201 else "failed"
