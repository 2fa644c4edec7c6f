# Renews the lease from a thread, so that a slow rebuild keeps its lock and a crashed one still loses it.
import secrets
import threading

import requests

LEASE = 30


def run_rebuild(url, shop):
    response = requests.post(url, json={"shop": shop}, timeout=60, allow_redirects=False)
    if response.status_code >= 300:  # A redirect is not a success either.
        raise requests.HTTPError(f"HTTP {response.status_code}", response=response)


def keep_alive(store, key, owner, finished):
    # These are two steps. If the lease ends between them, the next holder's lease only becomes longer.
    while not finished.wait(LEASE / 3) and store.get(key) == owner:
        store.expire(key, LEASE)


def rebuild(store, url, shop):
    key, owner, finished = f"lock:{shop}", secrets.token_hex(), threading.Event()
    if not store.set(key, owner, nx=True, ex=LEASE):
        return "busy"
    heartbeat = threading.Thread(target=keep_alive, args=(store, key, owner, finished))
    heartbeat.start()
    try:
        run_rebuild(url, shop)
    finally:
        finished.set()
        heartbeat.join()
        still_ours = store.delete_if(key, owner)
    return "done" if still_ours else "overran"
