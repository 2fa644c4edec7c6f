"""Keeps clients that are slow, silent or never read from using up the web server's threads, sockets or memory."""

import time
from collections import Counter
from collections.abc import Callable, Collection
from typing import Any

from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser, ParsingError

IDLE_SECONDS = 120
BUFFER_BUDGET_BYTES = 256 << 20
# Far above the app's own limit, so that a body which is merely too large gets the app's plain message.
MAX_BODY_BYTES = 32 << 20
PARSED_REQUEST_BYTES = 1024  # Roughly what a request takes in memory while it waits for its turn.


class RequestParser(HTTPRequestParser):
    def parse_header(self, header_plus: bytes) -> None:
        """On an impossible URL or length, Waitress would log an error and hang up instead of answering 400."""
        try:
            super().parse_header(header_plus)
        except ValueError as error:
            raise ParsingError("The request's URL or Content-Length is malformed.") from error


class ClientConnection(HTTPChannel):
    parser_class: Any = RequestParser
    has_pipelined = False  # It has sent a request before the last one was answered. No browser does that.

    def __init__(self, *arguments: Any, **options: Any) -> None:
        self.last_served = time.monotonic()  # Unlike `last_activity`, a byte now and then does not renew this.
        super().__init__(*arguments, **options)

    def received(self, data: bytes) -> bool:
        accepted = super().received(data)
        self.has_pipelined |= len(self.requests) > 1
        return accepted

    def service(self) -> None:
        super().service()
        self.last_served = time.monotonic()

    @property
    def may_be_closed(self) -> bool:
        """False while an ordinary client waits for our answer."""
        return self.has_pipelined or not self.requests

    @property
    def buffered_bytes(self) -> int:
        arriving: Any = self.request
        received = arriving.header_bytes_received + arriving.body_bytes_received if arriving else 0
        unsent = min(self.total_outbufs_len, MAX_BODY_BYTES)  # One large download must not use up the budget.
        return received + unsent + len(self.requests) * PARSED_REQUEST_BYTES


def make_room(connections: Collection[ClientConnection], most: int) -> None:
    """Close idle connections, and then as many others as it takes to stay within `most` and the buffer budget."""
    idle_since = time.time() - IDLE_SECONDS
    for connection in [each for each in connections if each.may_be_closed and each.last_activity < idle_since]:
        connection.handle_close()
    _close_excess(connections, most, lambda _: 1)
    _close_excess(connections, BUFFER_BUDGET_BYTES, lambda connection: connection.buffered_bytes)


def _close_excess(
    connections: Collection[ClientConnection], budget: int, cost_of: Callable[[ClientConnection], int]
) -> None:
    """The address that costs the most loses its connections first, beginning with the one served longest ago."""
    costs = {each: cost for each in connections if each.connected and (cost := cost_of(each))}
    excess = sum(costs.values()) - budget
    if excess <= 0:
        return
    by_address: Counter[str] = Counter()
    for connection, cost in costs.items():
        by_address[connection.addr[0]] += cost
    for connection in sorted(costs, key=lambda each: (-by_address[each.addr[0]], each.last_served)):
        if excess > 0 and connection.may_be_closed:
            excess -= costs[connection]
            connection.handle_close()
