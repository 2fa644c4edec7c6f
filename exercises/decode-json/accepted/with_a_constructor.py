# This answer uses httpx. A class method builds the Order from the JSON.
from dataclasses import dataclass
from http import HTTPStatus

import httpx


@dataclass(frozen=True)
class Order:
    id: int
    item: str
    note: str | None

    @classmethod
    def from_json(cls, data):
        return cls(data["id"], data["item"], data.get("note"))


def next_order(url):
    response = httpx.get(url, timeout=5).raise_for_status()
    return None if response.status_code == HTTPStatus.NO_CONTENT else Order.from_json(response.json())
