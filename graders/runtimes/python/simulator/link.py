"""The sandbox's end of the channel to the judge."""

import os
import sys
from contextvars import ContextVar
from types import FrameType
from typing import NoReturn

from msgspec import msgpack

from graders.model.failures.endings import Limit
from graders.protocol import FILENAME
from graders.wire.limits import MESSAGE_ACTIONS, MESSAGE_BYTES
from graders.wire.messages import (
    HEADER,
    Action,
    Breach,
    Close,
    Connect,
    Echo,
    Loaded,
    Output,
    Preempted,
    Slept,
    Turn,
    Yield,
    frame,
)

# After any other action, the last Turn's `accepting` and `undisturbed` no longer hold.
KEEP_PROMISES = {Close, Output, Loaded, Slept, Preempted}
MOST_UNSEEN_ACTIONS = 100  # A loop of sleeps must still reach the judge, which counts them.
# The real ones. The stand-ins for scratch files are slower, and need memory when none may be left.
exit_process, _read, _write = os._exit, os.read, os.write
current_call: ContextVar[int] = ContextVar("current_call", default=0)
is_importing: ContextVar[bool] = ContextVar("is_importing", default=False)
_decode_turn = msgpack.Decoder(Turn).decode
_OUT_OF_MEMORY = frame(Yield([Breach("memory", None)], None, [], 0))  # made while there is memory to make it


def learner_line(start: FrameType | None = None) -> int | None:
    """The innermost line of the learner's own code on a stack, by default this one.

    While their file is imported it is the outermost, since the top-level statement is what has to change.
    """
    caller: FrameType | None = start or sys._getframe(1)
    line = None
    while caller is not None:
        if caller.f_code.co_filename == FILENAME:
            line = caller.f_lineno
            if not is_importing.get():
                break
        caller = caller.f_back
    return line


def receive(descriptor: int) -> bytes:
    """One message. The judge hanging up ends the process."""
    data = b""
    while len(data) < HEADER.size or len(data) < HEADER.size + HEADER.unpack_from(data)[0]:
        data += _read(descriptor, 65536) or exit_process(0)
    return data[HEADER.size :]


def send(descriptor: int, data: bytes) -> None:
    while data:
        data = data[_write(descriptor, data) :]


class Link:
    """Gathers actions until the code blocks, then trades them for the judge's next turn."""

    def __init__(self, descriptor: int = -1) -> None:
        self.descriptor = descriptor
        self.has_turn = False  # the judge speaks first
        self.actions: list[Action] = []
        self.accepting = self.undisturbed = False

    def report(self, action: Action) -> None:
        self.actions.append(action)
        promises_hold = type(action) in KEEP_PROMISES or (type(action) is Connect and action.assumed)
        if not promises_hold or len(self.actions) > MOST_UNSEEN_ACTIONS:
            self.accepting = self.undisturbed = False
        if len(self.actions) >= MESSAGE_ACTIONS:
            self.breach("actions")

    def exchange(self, until: int | None, reading: list[int], threads: int) -> Turn:
        actions, self.actions = self.actions, []
        message = frame(Yield(actions, until, reading, threads))
        if len(message) > MESSAGE_BYTES:
            self.breach("result")
        turn = _decode_turn(self._round_trip(message))
        self.accepting, self.undisturbed = turn.accepting, turn.undisturbed
        return turn

    def echo(self, echo: Echo) -> None:
        self._round_trip(frame(echo))

    def breach(self, limit: Limit, line: int | None = None) -> NoReturn:
        """Leave at once, since an exception could be caught by the very loop that is at fault."""
        try:
            # Only what was printed, and when. Any other action could end the run before the judge saw the breach.
            actions: list[Action] = [each for each in self.actions if isinstance(each, Output | Slept | Loaded)]
            actions[MESSAGE_ACTIONS - 1 :] = [Breach(limit, line or learner_line())]
            send(self.descriptor, frame(Yield(actions, None, [], 0)))
        except MemoryError:
            self.out_of_memory()
        finally:
            exit_process(0)

    def out_of_memory(self) -> NoReturn:
        _write(self.descriptor, _OUT_OF_MEMORY)
        exit_process(0)

    def _round_trip(self, message: bytes) -> bytes:
        try:
            if self.has_turn:
                send(self.descriptor, message)
            self.has_turn = True
            return receive(self.descriptor)
        except OSError:
            exit_process(0)
