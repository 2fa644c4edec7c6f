# Reads the key to check the owner. The result of a plain delete then decides which caller continues.
import secrets

import requests

LIFETIME = 600


def place_order(url, user):
    response = requests.post(url, json={"user": user}, timeout=10, allow_redirects=False)
    if response.status_code >= 300:  # A redirect is not a success either.
        raise requests.HTTPError(f"HTTP {response.status_code}", response=response)


def issue(store, user):
    """Return a new token for this user's form."""
    token = secrets.token_urlsafe()
    store.set(f"form:{token}", user, ex=LIFETIME)
    return token


def submit(store, url, user, token):
    """Place the order if this call is the first to use the user's token. Return whether it did."""
    key = f"form:{token}"
    if store.get(key) != user or not store.delete(key):
        return False
    place_order(url, user)
    return True
