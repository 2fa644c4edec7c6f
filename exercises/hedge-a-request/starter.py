import asyncio
import ssl

import httpx


class Unavailable(Exception):
    """Every attempt failed."""


def is_failure(error):
    """Whether another server may still give an answer after this error."""
    if isinstance(error, httpx.HTTPStatusError):
        return error.response.is_server_error
    return isinstance(error, (httpx.TransportError, ssl.SSLError))


async def get_json(client, url):
    response = await client.get(url)
    return response.raise_for_status().json()


async def fetch_json(urls, delay):
    """Return the decoded JSON of the first 200 from any of the URLs."""
    # This tries the URLs one after another, so it waits for a slow server.
    async with httpx.AsyncClient(timeout=5) as client:
        for url in urls:
            try:
                return await get_json(client, url)
            except Exception as error:
                if not is_failure(error):
                    raise
    raise Unavailable
