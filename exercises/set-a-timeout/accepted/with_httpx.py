# This answer uses httpx, which does not follow redirects. Its default timeout of 5 s is too short for this server.
# After a timeout while sending, the outcome is also unknown.
import httpx


def place_order(url, item):
    try:
        httpx.post(url, json={"item": item}, timeout=httpx.Timeout(10, connect=3)).raise_for_status()
    except httpx.ConnectTimeout:
        return "not sent"
    except httpx.TimeoutException:
        return "unknown"
    return "placed"
