"""The messages between the judge and a tester, which take strict turns. Both sides are trusted."""

import socket
from typing import TypeVar

from msgspec import Struct, msgpack

from graders.authoring.suites.suite import Exported, Suite, Test
from graders.model.defects import AnyDefect
from graders.model.events import Timeline
from graders.model.verdict import CheckResult
from graders.wire.messages import HEADER
from graders.wire.modules import Module

T = TypeVar("T")


class Fork(Struct, tag=True):
    libraries: list[str]  # The template imports these once, so that no run has to.


class Reap(Struct, tag=True):
    pid: int


class Job(Struct):
    """Import the code and collect the tests. With a sandbox, each later message then runs the next test."""

    suite: Suite  # without its files
    folder: str  # where they have been written
    home: str  # the exercise's own folder, which an author's error names
    source: str
    provided: tuple[Module, ...]
    source_path: str = ""  # Without a sandbox, the source is the author's own, and the tests are only listed.
    sandbox_pid: int = 0


class Listing(Struct, tag=True):
    tests: tuple[Test, ...]
    exported: Exported


class Report(Struct, tag=True):
    """The end of the loading, or of one test."""

    result: CheckResult | None = None
    timeline: Timeline | None = None
    defect: AnyDefect | None = None
    can_go_on: bool = True


class StillRunning(Struct, tag=True):
    pass


class TesterFailed(Struct, tag=True):
    """The tester itself could not go on. The judge raises this as an error of the platform."""

    cause: str


def receive(channel: socket.socket, decoder: "msgpack.Decoder[T]", header: bytes | None = None) -> T:
    """Raises EOFError once the other side has gone."""
    header = channel.recv(HEADER.size, socket.MSG_WAITALL) if header is None else header
    if len(header) < HEADER.size:
        raise EOFError
    payload, (size,) = bytearray(), HEADER.unpack(header)
    while len(payload) < size:
        if not (received := channel.recv(size - len(payload))):
            raise EOFError
        payload += received
    return decoder.decode(payload)
