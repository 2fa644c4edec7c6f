# This answer uses only the standard library, so it encodes the body and sets Content-Type itself.
import json
from urllib.request import HTTPRedirectHandler, Request, build_opener


class NoRedirects(HTTPRedirectHandler):
    """By default, urllib follows a redirect and sends the token again, even to another host."""

    def redirect_request(self, *details):
        return None


def create_note(url, token, text):
    headers = {"Authorization": f"Bearer {token}", "Accept": "application/json", "Content-Type": "application/json"}
    request = Request(url, data=json.dumps({"text": text}).encode(), headers=headers, method="POST")
    with build_opener(NoRedirects).open(request, timeout=5) as response:
        return response.headers["Location"]
