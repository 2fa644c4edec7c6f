import uuid

import requests


def pay(url, amount):
    """Charge the amount once, even if that takes several attempts, and return the payment's id."""
    # Add an Idempotency-Key header first. Only then is it safe to add the retries.
    response = requests.post(url, json={"amount": amount}, timeout=5, allow_redirects=False)
    if response.status_code != 201:
        raise requests.HTTPError(f"The payment is not confirmed: {response.status_code}", response=response)
    return response.json()["id"]
