"""Host names and their addresses. Each name has an address of its own, by which a connection names its host."""

import ipaddress
import socket
import zlib
from functools import lru_cache
from typing import Any

from graders.protocol import host_name
from graders.wire.handshake import NAME_FOUND, NAME_UNKNOWN, TRY_AGAIN
from graders.wire.limits import HOST_CHARACTERS

ANSWER_BYTES = 16
_RESERVED = ipaddress.ip_network("198.18.0.0/15")  # for tests of networks; nothing is ever sent there
_ERRORS = {
    NAME_UNKNOWN: (socket.EAI_NONAME, "Name or service not known"),
    TRY_AGAIN: (socket.EAI_AGAIN, "Temporary failure in name resolution"),
}
_hosts: dict[str, str] = {}  # by address


def spelled(host: Any) -> str:
    name = host_name(host.decode() if isinstance(host, bytes) else host or "localhost")
    if len(name) > HOST_CHARACTERS:
        raise socket.gaierror(*_ERRORS[NAME_UNKNOWN])
    return name


@lru_cache(maxsize=256)
def is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


@lru_cache(maxsize=256)
def _address_of(name: str) -> str:
    """It follows from the name, and so does not depend on what an earlier run looked up."""
    place = zlib.crc32(name.encode())
    while _hosts.setdefault(address := str(_RESERVED[place % _RESERVED.num_addresses]), name) != name:
        place += 1
    return address


def host_at(address: str) -> str:
    return _hosts.get(address, address)


def answer(host: Any, port: Any, heard: bytes = NAME_FOUND) -> list[Any]:
    """What getaddrinfo returns or raises."""
    if heard != NAME_FOUND:
        raise socket.gaierror(*_ERRORS[heard])
    name = spelled(host)
    address = name if is_address(name) else _address_of(name)
    return [(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP, "", (address, int(port or 0)))]
