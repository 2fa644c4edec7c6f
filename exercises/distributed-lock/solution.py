import secrets

import requests

LEASE = 30


def run_rebuild(url, shop):
    response = requests.post(url, json={"shop": shop}, timeout=60, allow_redirects=False)
    if response.status_code >= 300:  # A redirect is not a success either.
        raise requests.HTTPError(f"HTTP {response.status_code}", response=response)


def rebuild(store, url, shop):
    """Rebuild the shop's index, unless somebody else is doing so. Return "done", "busy" or "overran"."""
    key, owner = f"lock:{shop}", secrets.token_hex()
    if not store.set(key, owner, nx=True, ex=LEASE):
        return "busy"
    try:
        run_rebuild(url, shop)
    finally:
        still_ours = store.delete_if(key, owner)
    return "done" if still_ours else "overran"
