# stamina knows nothing about HTTP, so a function tells it what to retry. If that returns a number, it is the wait.
import random
import ssl

import httpx
import stamina

NETWORK_FAULTS = (httpx.TimeoutException, httpx.NetworkError, httpx.RemoteProtocolError)


def is_bad_certificate(error):
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None


def should_retry(error):
    if not isinstance(error, httpx.HTTPError) or error.request.method not in {"GET", "PUT", "DELETE"}:
        return False
    if not isinstance(error, httpx.HTTPStatusError):
        return isinstance(error, NETWORK_FAULTS) and not is_bad_certificate(error)
    if error.response.status_code not in {429, 502, 503, 504}:
        return False
    asked = error.response.headers.get("Retry-After", "")
    if not asked.isdecimal():
        return True
    return int(asked) + random.uniform(0, 1) if int(asked) <= 60 else False


@stamina.retry(on=should_retry, attempts=5, timeout=None, wait_initial=0.5)
def send(method, url):
    return httpx.request(method, url, timeout=5).raise_for_status().json()
