# Only the caller that creates a second key, with nx=True, continues. That key lasts longer than the token.
import uuid

import requests

LIFETIME = 600


def place_order(url, user):
    response = requests.post(url, json={"user": user}, timeout=10, allow_redirects=False)
    if response.status_code >= 300:  # A redirect is not a success either.
        raise requests.HTTPError(f"HTTP {response.status_code}", response=response)


def issue(store, user):
    """Return a new token for this user's form."""
    token = uuid.uuid4().hex
    store.set(f"form:{token}", user, ex=LIFETIME)
    return token


def submit(store, url, user, token):
    """Place the order if this call is the first to use the user's token. Return whether it did."""
    if store.get(f"form:{token}") != user or not store.set(f"used:{token}", user, nx=True, ex=2 * LIFETIME):
        return False
    store.delete(f"form:{token}")
    place_order(url, user)
    return True
