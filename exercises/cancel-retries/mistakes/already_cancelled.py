# check: an_event_prevents_the_first_attempt
# message: set before the call
import asyncio
import random

import httpx

ATTEMPTS = 5


class Cancelled(Exception):
    """The caller no longer wants the result."""


def backoff(attempt):
    return random.uniform(1, 2) * 2 ** (attempt - 1)


async def fetch_json_async(url):
    async with httpx.AsyncClient(timeout=5) as client:
        for attempt in range(1, ATTEMPTS + 1):
            try:
                response = await client.get(url)
                return response.raise_for_status().json()
            except httpx.HTTPError:  # This does not catch CancelledError.
                if attempt == ATTEMPTS:
                    raise
            await asyncio.sleep(backoff(attempt))


def fetch_json(url, cancel):
    with httpx.Client(timeout=5) as client:
        for attempt in range(1, ATTEMPTS + 1):
            try:
                return client.get(url).raise_for_status().json()
            except httpx.HTTPError:
                if attempt == ATTEMPTS:
                    raise
            if cancel.wait(backoff(attempt)):
                raise Cancelled
