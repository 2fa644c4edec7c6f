# check: uploads_awkward_files
# message: The body must be the rest of the file
import random
import ssl
import time

import requests

ATTEMPTS = 3
NETWORK_FAULTS = (requests.ConnectionError, requests.Timeout, requests.exceptions.ChunkedEncodingError)


def is_bad_certificate(error):
    """A retry cannot fix this fault. requests wraps it in other errors, so look at the causes."""
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None


def upload(url, file):
    """PUT the rest of the file, and return the size that the server stored."""
    start, end = file.tell(), file.seek(0, 2)
    for attempt in range(1, ATTEMPTS + 1):
        if file.tell() == end:
            file.seek(start)
        try:
            # After a redirect, requests may send an empty PUT, or a GET that stores nothing.
            response = requests.put(url, data=file, timeout=5, allow_redirects=False)
        except NETWORK_FAULTS as error:
            if attempt == ATTEMPTS or is_bad_certificate(error):
                raise
        else:
            if response.status_code == 200:
                return response.json()["size"]
            if response.status_code != 503 or attempt == ATTEMPTS:
                raise requests.HTTPError(f"The upload is not confirmed: {response.status_code}", response=response)
        time.sleep(random.uniform(0.5, 1.5) * 2 ** (attempt - 1))
