# An async function that uses httpx, with a UUID as the owner.
import uuid

import httpx


async def rebuild(store, url, shop):
    key, owner = f"rebuilding:{shop}", str(uuid.uuid4())
    if not store.set(key, owner, nx=True, ex=30):
        return "busy"
    try:
        async with httpx.AsyncClient(timeout=60) as client:
            response = await client.post(url, json={"shop": shop})
            response.raise_for_status()
    finally:
        released = store.delete_if(key, owner)
    return "done" if released else "overran"
