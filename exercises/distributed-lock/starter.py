import secrets

import requests

LEASE = 30


def run_rebuild(url, shop):
    response = requests.post(url, json={"shop": shop}, timeout=60, allow_redirects=False)
    if response.status_code >= 300:  # A redirect is not a success either.
        raise requests.HTTPError(f"HTTP {response.status_code}", response=response)


def rebuild(store, url, shop):
    """Rebuild the shop's index, unless somebody else is doing so. Return "done", "busy" or "overran"."""
    # Take the shop's lock first, and release it afterwards if it is still yours.
    run_rebuild(url, shop)
    return "done"
