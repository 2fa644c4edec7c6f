import asyncio
import ssl
import time

import httpx

FAULTS = (httpx.HTTPError, ssl.SSLError)  # The async client does not wrap every TLS error.
PERMANENT_FAULTS = (httpx.UnsupportedProtocol, httpx.DecodingError, ssl.SSLCertVerificationError)


def is_permanent(error):
    """Whether a retry would fail in the same way."""
    if isinstance(error, httpx.HTTPStatusError):
        return error.response.status_code != 503
    # httpx wraps a bad certificate in a ConnectError, so look at the causes too.
    while error and not isinstance(error, PERMANENT_FAULTS):
        error = error.__cause__ or error.__context__
    return error is not None


async def fetch_json(url, seconds):
    """GET the URL and return its decoded JSON, or raise TimeoutError when `seconds` have passed."""
    # This loop retries the right faults, but it has no time limit. Give it a deadline.
    async with httpx.AsyncClient(timeout=5) as client:
        while True:
            try:
                response = await client.get(url)
                return response.raise_for_status().json()
            except FAULTS as error:
                if is_permanent(error):
                    raise
            await asyncio.sleep(1)
