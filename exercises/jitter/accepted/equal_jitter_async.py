# This answer uses asyncio, httpx and equal jitter, which keeps half of each wait fixed.
import asyncio
import random
import ssl

import httpx

RETRY_STATUSES = {408, 429, 500, 502, 503, 504}
NETWORK_FAULTS = (httpx.TimeoutException, httpx.NetworkError, httpx.RemoteProtocolError)


def is_bad_certificate(error):
    while error is not None and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__context__
    return error is not None


async def fetch(url):
    async with httpx.AsyncClient(timeout=5) as client:
        for wait in (1, 2, 4, 8, 16, 30, 30):
            try:
                response = await client.get(url)
                if response.status_code not in RETRY_STATUSES:
                    return response.raise_for_status().json()
            except NETWORK_FAULTS as error:
                if is_bad_certificate(error):
                    raise
            await asyncio.sleep(random.uniform(wait / 2, wait))
        return (await client.get(url)).raise_for_status().json()
