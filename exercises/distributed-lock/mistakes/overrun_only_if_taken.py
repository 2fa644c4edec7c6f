# check: reports_an_overrun_that_nobody_saw
# message: Nobody else took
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
        still_ours = store.delete_if(key, owner) or store.get(key) is None
    return "done" if still_ours else "overran"
