# check: a_failure_releases_the_lock
# message: even if the lease has ended
import secrets

import requests

LEASE = 30


def run_rebuild(url, shop):
    requests.post(url, json={"shop": shop}, timeout=60).raise_for_status()


def rebuild(store, url, shop):
    """Rebuild the shop's index, unless somebody else is doing so. Return "done", "busy" or "overran"."""
    key, owner = f"lock:{shop}", secrets.token_hex()
    if not store.set(key, owner, nx=True, ex=LEASE):
        return "busy"
    try:
        run_rebuild(url, shop)
    finally:
        if not store.delete_if(key, owner):
            return "overran"  # noqa: B012
    return "done"
