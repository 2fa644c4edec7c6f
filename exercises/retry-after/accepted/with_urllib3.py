# This answer lets urllib3 read the header. It waits for the server's time or its own backoff, whichever is longer.
import random
import time

import urllib3


def seconds_asked(response):
    try:
        return urllib3.Retry().get_retry_after(response) or 0
    except (urllib3.exceptions.InvalidHeader, ValueError, OverflowError):
        return 0


def fetch(url):
    with urllib3.PoolManager(timeout=5, retries=False) as pool:
        for attempt in range(3):
            response = pool.request("GET", url)
            if response.status == 200:
                return response.json()
            asked = seconds_asked(response)
            if response.status not in (429, 503) or attempt == 2 or asked > 60:
                break
            time.sleep(max(asked, 2**attempt) * random.uniform(1, 1.25))
    raise RuntimeError(f"{url} answered {response.status}")
