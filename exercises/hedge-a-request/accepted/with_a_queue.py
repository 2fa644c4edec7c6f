import asyncio
import ssl
from contextlib import suppress

import httpx


class Unavailable(Exception):
    """Every attempt failed."""


async def attempt(client, url, results):
    """Put the response in the queue, or None if the attempt fails."""
    try:
        response = await client.get(url)
        results.put_nowait(None if response.is_server_error else response)
    except (httpx.RequestError, ssl.SSLError):
        results.put_nowait(None)


async def fetch_json(urls, delay):
    results, tasks, failures = asyncio.Queue(), [], 0
    response = None
    async with httpx.AsyncClient(timeout=4) as client, asyncio.TaskGroup() as group:
        while response is None and failures < len(urls):
            if len(tasks) < len(urls):
                tasks.append(group.create_task(attempt(client, urls[len(tasks)], results)))
            with suppress(TimeoutError):
                async with asyncio.timeout(delay if len(tasks) < len(urls) else None):
                    response = await results.get()
                failures += response is None
        for task in tasks:
            task.cancel()
    # Inside the task group, these errors would be wrapped in an ExceptionGroup.
    if response is None:
        raise Unavailable
    return response.raise_for_status().json()
