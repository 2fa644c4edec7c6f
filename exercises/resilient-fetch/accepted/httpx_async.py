# This answer uses asyncio, httpx and decorrelated jitter.
import asyncio
import random
import ssl
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

import httpx

RETRY_STATUSES = {408, 429, 500, 502, 503, 504}
NETWORK_FAULTS = (httpx.TimeoutException, httpx.NetworkError, httpx.RemoteProtocolError)


def is_bad_certificate(error):
    while error is not None and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__context__
    return error is not None


def seconds_asked(response):
    value = response.headers.get("Retry-After", "")
    try:
        if value.isdigit():
            return int(value)
        return (parsedate_to_datetime(value).replace(tzinfo=UTC) - datetime.now(UTC)).total_seconds()
    except (ValueError, OverflowError):
        return 0


async def fetch_json(url):
    backoff, attempts_left = 1, 5
    async with httpx.AsyncClient(timeout=10) as client:
        while True:
            attempts_left -= 1
            backoff = min(30, random.uniform(1, 3 * backoff))
            try:
                return (await client.get(url)).raise_for_status().json()
            except NETWORK_FAULTS as error:
                if not attempts_left or is_bad_certificate(error):
                    raise
                await asyncio.sleep(backoff)
            except httpx.HTTPStatusError as error:
                asked = seconds_asked(error.response)
                if not attempts_left or error.response.status_code not in RETRY_STATUSES or asked > 60:
                    raise
                await asyncio.sleep(max(backoff, asked))
