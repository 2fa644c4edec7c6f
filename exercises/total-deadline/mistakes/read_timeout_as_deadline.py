# check: interrupts_a_slow_attempt
# message: A read timeout limits only the wait for the next byte
import asyncio
import random
import time

import httpx


async def fetch_json(url, seconds):
    deadline = time.monotonic() + seconds
    async with httpx.AsyncClient(timeout=5) as client:
        while True:
            try:
                response = await client.get(url, timeout=min(5, deadline - time.monotonic()))
                return response.raise_for_status().json()
            except httpx.HTTPStatusError as error:
                if error.response.status_code != 503:
                    raise
                fault = error
            except httpx.TransportError as error:
                fault = error
            wait = random.uniform(0.5, 2)
            if time.monotonic() + wait >= deadline:
                raise TimeoutError(f"No answer from {url} within {seconds} s") from fault
            await asyncio.sleep(wait)
