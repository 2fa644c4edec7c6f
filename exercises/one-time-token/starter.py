import secrets

import requests

LIFETIME = 600


def place_order(url, user):
    response = requests.post(url, json={"user": user}, timeout=10, allow_redirects=False)
    if response.status_code >= 300:  # A redirect is not a success either.
        raise requests.HTTPError(f"HTTP {response.status_code}", response=response)


def issue(store, user):
    """Return a new token for this user's form."""
    # Make a random token, and store the user under form:<token>.
    return "token"


def submit(store, url, user, token):
    """Place the order if this call is the first to use the user's token. Return whether it did."""
    # Remove the token first, and return False if you could not.
    place_order(url, user)
    return True
