# This answer uses only the standard library. urlopen raises an exception on an error status.
import json
from urllib.parse import urlencode
from urllib.request import urlopen


def get_stock(url, item):
    query = urlencode({"item": item})
    with urlopen(f"{url}?{query}", timeout=5) as response:
        return json.load(response)["stock"]
