import asyncio
import random
import ssl

import httpx

ATTEMPTS = 5
FAULTS = (httpx.HTTPError, ssl.SSLError)  # The async client does not wrap every TLS error.
PERMANENT_FAULTS = (httpx.UnsupportedProtocol, httpx.DecodingError, ssl.SSLCertVerificationError)


class Cancelled(Exception):
    """The caller no longer wants the result."""


def is_permanent(error):
    """Whether a retry would fail in the same way."""
    if isinstance(error, httpx.HTTPStatusError):
        return error.response.status_code != 503
    # httpx wraps a bad certificate in a ConnectError, so look at the causes too.
    while error and not isinstance(error, PERMANENT_FAULTS):
        error = error.__cause__ or error.__context__
    return error is not None


def backoff(attempt):
    return random.uniform(1, 2) * 2 ** (attempt - 1)


async def fetch_json_async(url):
    async with httpx.AsyncClient(timeout=5) as client:
        for attempt in range(1, ATTEMPTS + 1):
            try:
                response = await client.get(url)
                return response.raise_for_status().json()
            except FAULTS as error:  # This does not catch CancelledError.
                if attempt == ATTEMPTS or is_permanent(error):
                    raise
            await asyncio.sleep(backoff(attempt))


def fetch_json(url, cancel):
    with httpx.Client(timeout=5) as client:
        for attempt in range(1, ATTEMPTS + 1):
            if cancel.is_set():
                raise Cancelled
            try:
                return client.get(url).raise_for_status().json()
            except FAULTS as error:
                if attempt == ATTEMPTS or is_permanent(error):
                    raise
            if cancel.wait(backoff(attempt)):
                raise Cancelled
