# check: a_token_serves_only_its_owner
# message: keep it for its owner
import secrets

import requests

LIFETIME = 600


def place_order(url, user):
    requests.post(url, json={"user": user}, timeout=10).raise_for_status()


def issue(store, user):
    """Return a new token for this user's form."""
    token = secrets.token_urlsafe()
    store.set(f"form:{token}", user, ex=LIFETIME)
    return token


def submit(store, url, user, token):
    """Place the order if this call is the first to present the user's token. Return whether it did."""
    if store.getdel(f"form:{token}") != user:
        return False
    place_order(url, user)
    return True
