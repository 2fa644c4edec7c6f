# check: stops_retrying_in_time
# message: Wait only when another attempt follows
import asyncio
import random
import time

import httpx


async def fetch_json(url, seconds):
    deadline = time.monotonic() + seconds
    async with asyncio.timeout(seconds), httpx.AsyncClient(timeout=5) as client:
        while True:
            try:
                response = await client.get(url)
                return response.raise_for_status().json()
            except httpx.HTTPStatusError as error:
                if error.response.status_code != 503:
                    raise
                fault = error
            except httpx.TransportError as error:
                fault = error
            wait = random.uniform(0.5, 2)
            if time.monotonic() >= deadline:
                raise TimeoutError(f"No answer from {url} within {seconds} s") from fault
            await asyncio.sleep(wait)
