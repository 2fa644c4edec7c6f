"""The messages between the judge and a sandbox, which take strict turns.

The sandbox yields what its code did and what it now waits for. The judge moves the clock and answers
with what happened. Every action is one that honest code could take, so forging one gains nothing.
"""

import struct
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, msgpack

from graders.model.failures.endings import Limit
from graders.protocol import HOST
from graders.wire.limits import HORIZON, HOST_CHARACTERS, MESSAGE_ACTIONS
from graders.wire.modules import Module
from graders.wire.sql import Outcome, Statement

HEADER = struct.Struct("!I")
Line = Annotated[int, Meta(ge=0, le=1_000_000)] | None
Host = Annotated[str, Meta(max_length=HOST_CHARACTERS)]
Target = Literal["entry", "function", "method", "operation"]  # An operation comes in a Parcel.
Packed = Any  # a value in the form of graders.wire.values


class Message(Struct, tag=True, array_like=True):
    pass


class LookUp(Message):
    """Asks for a name. The answer comes as Data, in the form of graders.wire.handshake, and Close ends the wait."""

    connection: int
    call: int
    line: Line
    host: Host


class Connect(Message):
    connection: int
    call: int
    line: Line
    assumed: bool = False  # the last Turn was `accepting`, so the sandbox awaits no answer
    host: Host = HOST


class Slept(Message):
    """The last Turn was `undisturbed`, so the sandbox moved its clock without asking."""

    until: int


class Send(Message):
    connection: int
    data: bytes
    call: int
    line: Line


class Close(Message):
    connection: int


class OpenBodies(Message):
    """A Go program now has so many responses whose bodies it has not closed."""

    count: Annotated[int, Meta(le=1_000_000)]


class Output(Message):
    text: str


class Loaded(Message):
    """The learner's module has been imported, and the call proper begins."""

    call: int


class Missing(Message):
    """The module lacks a function that the checks call, and defines these instead."""

    name: str
    defined: list[str]


class Mismatched(Message):
    """The arguments do not fit the parameters of this Go function."""

    name: str
    signature: str


class Returned(Message):
    call: int
    value: Packed


class Raised(Message):
    call: int
    error: Packed
    causes: list[Packed]
    frames: list[tuple[Line, str]]  # line and function, outermost first


class Panicked(Raised):
    """A Go program has ended. That is never a way to report an error."""


class Overlapped(Message):
    """This call ran on a thread while another call of its process was under way."""

    call: int
    contended: bool  # At some point another thread could have run in its place.


class Preempted(Message):
    """A thread was stopped before this line, as a Preemption had asked."""

    line: Annotated[int, Meta(ge=0, le=1_000_000)]


class Waiting(Message):
    line: Line


class Breach(Message):
    limit: Limit
    line: Line


class Ask(Message):
    """An operation on the key-value store. The caller blocks until its Answer."""

    ticket: int
    call: int
    operation: str
    arguments: Packed
    line: Line


class Query(Message):
    """A statement for the database. The caller blocks until its QueryAnswer."""

    ticket: int
    call: int
    statement: Statement
    line: Line


class Parcel(Message):
    """Either side's request or reply about a live object, in the form of graders.wire.objects.

    Each thread that calls back has a ticket. What belongs to a call has the ticket `~call`, which is negative.
    """

    ticket: int
    content: Packed


Action = (
    LookUp
    | Connect
    | Slept
    | Send
    | Close
    | OpenBodies
    | Output
    | Loaded
    | Missing
    | Mismatched
    | Returned
    | Raised
    | Panicked
    | Waiting
    | Breach
    | Ask
    | Query
    | Overlapped
    | Preempted
    | Parcel
)


class Echo(Message):
    """A copy of some output, sent in the middle of a turn. The judge only acknowledges it."""

    now: Annotated[int, Meta(ge=0, le=HORIZON)]
    text: Annotated[str, Meta(min_length=1)]


class Yield(Message):
    actions: Annotated[list[Action], Meta(max_length=MESSAGE_ACTIONS)]
    until: int | None
    reading: Annotated[list[int], Meta(max_length=MESSAGE_ACTIONS)]  # data comes only on these connections
    threads: int


class Begin(Message):
    """Forget the last run."""

    source: str
    script: bool
    epoch: int
    provided: tuple[Module, ...] = ()
    direct: bool = True  # every lookup and handshake succeeds at once, so the sandbox plays none


class Resume(Message):
    """Start the next test: a new run with the same process and module."""

    elapsed: int  # in the last run
    was_cut_short: bool  # so a call is still under way, and must never go on
    seed: str


class Reroute(Message):
    """A test has given the server another scenario."""

    direct: bool  # as in Begin


class Identity(Struct, array_like=True):
    """What sets one simulated process apart from another."""

    pid: int
    seed: str  # of os.urandom, hash() and the order of threads
    random_seed: str  # of the functions in `random`


class Preemption(Struct, array_like=True):
    """One call runs ahead of those that overlap it, and is then stopped until they have all blocked or ended."""

    overlapping: frozenset[int]  # calls
    call: int
    point: int  # It is stopped after so many of the lines that it reaches while another thread could run.


class Invoke(Message):
    call: int
    process: int  # a new number gets a fresh module, and this identity
    identity: Identity
    kind: Target
    name: str
    arguments: Packed
    preemption: Preemption | None = None
    shared: tuple[int, ...] = ()  # the positions of the arguments that the process keeps from call to call


class Connected(Message):
    connection: int
    refused: bool
    room: int | None = None  # how many bytes the client can write, if the server will stop reading


class Data(Message):
    connection: int
    data: bytes


class Ended(Message):
    connection: int
    reset: bool


class Cancel(Message):
    pass


class Jump(Message):
    nanoseconds: int


class Kill(Message):
    process: int


class Where(Message):
    pass


class Answer(Message):
    ticket: int
    value: Packed
    error: str = ""  # the name of an exception to raise, with the value as its message


class QueryAnswer(Message):
    ticket: int
    outcome: Outcome


Notice = (
    Begin
    | Resume
    | Parcel
    | Invoke
    | Reroute
    | Connected
    | Data
    | Ended
    | Cancel
    | Jump
    | Kill
    | Where
    | Answer
    | QueryAnswer
)


class Turn(Struct, array_like=True):
    now: int
    notices: list[Notice]
    # Two promises that save two of the three turns that a retry would take. They hold until the code sends or returns.
    accepting: bool = False  # a connection will be accepted
    undisturbed: bool = False  # nothing will happen during a sleep


_encode = msgpack.Encoder().encode


def frame(message: object) -> bytes:
    payload = _encode(message)
    return HEADER.pack(len(payload)) + payload
