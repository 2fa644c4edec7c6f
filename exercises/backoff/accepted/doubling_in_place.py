# This answer uses httpx. It applies the cap after each doubling, so the wait cannot overflow.
import ssl
import time

import httpx

RETRY_STATUSES = {408, 429, 500, 502, 503, 504}
NETWORK_FAULTS = (httpx.TimeoutException, httpx.NetworkError, httpx.RemoteProtocolError)


def is_bad_certificate(error):
    while error is not None and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__context__
    return error is not None


def backoff(n, base, cap):
    wait = min(base, cap)
    for _ in range(n):
        wait = min(2 * wait, cap)
    return wait


def fetch(url, attempts, base, cap):
    with httpx.Client(timeout=5) as client:
        for n in range(attempts - 1):
            try:
                response = client.get(url)
                if response.status_code not in RETRY_STATUSES:
                    return response.raise_for_status().json()
            except NETWORK_FAULTS as error:
                if is_bad_certificate(error):
                    raise
            time.sleep(backoff(n, base, cap))
        return client.get(url).raise_for_status().json()
