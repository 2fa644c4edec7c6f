# The decorator retries an inner function, so the key is made outside it. The key is quoted, as in the IETF draft.
import ssl
import uuid

import httpx
from tenacity import retry, retry_if_exception, stop_after_attempt, wait_random_exponential

NETWORK_FAULTS = (httpx.TimeoutException, httpx.NetworkError, httpx.RemoteProtocolError)


def is_bad_certificate(error):
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None


def is_temporary(error):
    if isinstance(error, httpx.HTTPStatusError):
        return error.response.status_code in {409, 429, 502, 503, 504}
    return isinstance(error, NETWORK_FAULTS) and not is_bad_certificate(error)


@retry(retry=retry_if_exception(is_temporary), stop=stop_after_attempt(5), wait=wait_random_exponential(), reraise=True)
async def send(client, url, amount, key):
    response = await client.post(url, json={"amount": amount}, headers={"Idempotency-Key": f'"{key}"'})
    return response.raise_for_status().json()["id"]


async def pay(url, amount):
    async with httpx.AsyncClient(timeout=10) as client:
        return await send(client, url, amount, uuid.uuid4())
