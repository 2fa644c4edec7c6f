# The decorator retries an inner function, so the key is made outside it. The key is quoted, as in the IETF draft.
import uuid

import httpx
from tenacity import retry, retry_if_exception, stop_after_attempt, wait_random_exponential


def is_temporary(error):
    if isinstance(error, httpx.HTTPStatusError):
        return error.response.status_code in {409, 429, 502, 503, 504}
    return isinstance(error, (httpx.TimeoutException, httpx.NetworkError, httpx.RemoteProtocolError))


@retry(retry=retry_if_exception(is_temporary), stop=stop_after_attempt(5), wait=wait_random_exponential(), reraise=True)
async def send(client, url, amount, key):
    response = await client.post(url, json={"amount": amount}, headers={"Idempotency-Key": f'"{key}"'})
    return response.raise_for_status().json()["id"]


async def pay(url, amount):
    async with httpx.AsyncClient(timeout=10) as client:
        return await send(client, url, amount, uuid.uuid4())
