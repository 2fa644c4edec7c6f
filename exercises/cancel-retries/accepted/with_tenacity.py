# tenacity runs both loops. For threads, it gets a sleep that the event can end.
import ssl

import httpx
from tenacity import AsyncRetrying, Retrying, retry_if_exception, stop_after_attempt, wait_exponential, wait_random

NETWORK_FAULTS = (httpx.TimeoutException, httpx.NetworkError, httpx.RemoteProtocolError)


def is_bad_certificate(error):
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None


def is_temporary(error):
    if isinstance(error, httpx.HTTPStatusError):
        return error.response.status_code == 503
    return isinstance(error, NETWORK_FAULTS) and not is_bad_certificate(error)


POLICY = {
    "retry": retry_if_exception(is_temporary),
    "stop": stop_after_attempt(5),
    "wait": wait_exponential() + wait_random(0, 1),
    "reraise": True,
}


class Cancelled(Exception):
    """The caller no longer wants the result."""


async def fetch_json_async(url):
    async with httpx.AsyncClient(timeout=5) as client:
        async for attempt in AsyncRetrying(**POLICY):
            with attempt:
                return (await client.get(url)).raise_for_status().json()


def fetch_json(url, cancel):
    def sleep(seconds):
        if cancel.wait(seconds):
            raise Cancelled

    if cancel.is_set():
        raise Cancelled
    for attempt in Retrying(sleep=sleep, **POLICY):
        with attempt:
            return httpx.get(url, timeout=5).raise_for_status().json()
