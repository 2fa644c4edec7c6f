# This reads the file once, and sends the same bytes on every attempt. The file must fit in memory.
import ssl

import httpx
import stamina

NETWORK_FAULTS = (httpx.TimeoutException, httpx.NetworkError, httpx.RemoteProtocolError)


def is_bad_certificate(error):
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None


def is_temporary(error):
    if isinstance(error, httpx.HTTPStatusError):
        return error.response.status_code == 503
    return isinstance(error, NETWORK_FAULTS) and not is_bad_certificate(error)


def upload(url, file):
    content = file.read()
    for attempt in stamina.retry_context(on=is_temporary, attempts=3):
        with attempt:
            return httpx.put(url, content=content, timeout=5).raise_for_status().json()["size"]
