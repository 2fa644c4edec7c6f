import asyncio
import ssl

import httpx


class Unavailable(Exception):
    """Every attempt failed."""


def is_failure(error):
    """Whether another server may still give an answer after this error."""
    if isinstance(error, httpx.HTTPStatusError):
        return error.response.is_server_error
    return isinstance(error, (httpx.RequestError, ssl.SSLError))


async def get_json(client, url):
    response = await client.get(url)
    return response.raise_for_status().json()


async def fetch_json(urls, delay):
    """Return the decoded JSON of the first 200 from any of the URLs."""
    unused, running = list(urls), set()
    async with httpx.AsyncClient(timeout=5) as client:
        try:
            while unused or running:
                if unused:
                    running.add(asyncio.create_task(get_json(client, unused.pop(0))))
                timeout = delay if unused else None
                done, _ = await asyncio.wait(running, timeout=timeout, return_when=asyncio.FIRST_COMPLETED)
                for task in done:
                    running.remove(task)
                    fault = task.exception()
                    if not is_failure(fault):
                        return task.result()  # After a 4xx, this raises the task's error.
            raise Unavailable(f"All {len(urls)} servers failed") from fault
        finally:
            for task in running:
                task.cancel()
            await asyncio.gather(*running, return_exceptions=True)
