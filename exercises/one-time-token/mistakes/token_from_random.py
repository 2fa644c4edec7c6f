# check: issues_tokens
# message: the state of `random`
import random

import requests

LIFETIME = 600


def place_order(url, user):
    requests.post(url, json={"user": user}, timeout=10).raise_for_status()


def issue(store, user):
    """Return a new token for this user's form."""
    token = random.randbytes(16).hex()
    store.set(f"form:{token}", user, ex=LIFETIME)
    return token


def submit(store, url, user, token):
    """Place the order if this call is the first to present the user's token. Return whether it did."""
    if not store.delete_if(f"form:{token}", user):
        return False
    place_order(url, user)
    return True
