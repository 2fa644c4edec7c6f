"""A socket whose other end is the judge. Real bytes pass through it, so the real libraries raise real errors."""

import errno
import os
import socket
import struct
import weakref
from collections.abc import Callable, Iterable
from typing import Any, Self

from graders.runtimes.python.simulator import names
from graders.runtimes.python.simulator.clocks import check_duration
from graders.runtimes.python.simulator.link import current_call, learner_line
from graders.runtimes.python.simulator.process import Process
from graders.runtimes.python.simulator.scheduler import scheduler
from graders.wire.handshake import NAME_UNKNOWN
from graders.wire.limits import UPLOAD_BYTES
from graders.wire.messages import Close, Connect, Connected, Data, Ended, LookUp, Reroute, Send

FIRST_DESCRIPTOR = 10_000  # far from any real one


def _error(number: int) -> OSError:
    return OSError(number, os.strerror(number))


def _is_head(data: bytes) -> bool:
    return data.endswith(b"\r\n\r\n") and data.count(b"\r\n\r\n") == 1


class Network:
    def __init__(self) -> None:
        self.sockets: weakref.WeakValueDictionary[int, Socket] = weakref.WeakValueDictionary()
        self.last_descriptor = FIRST_DESCRIPTOR
        self.uploaded, self.most_uploaded = 0, UPLOAD_BYTES
        self.direct = True  # as the run's Begin says

    def reroute(self, notice: Reroute) -> None:
        self.direct = notice.direct

    def hang_up(self, process: Process) -> None:
        """A library's own pool outlives a simulated process, and must find that process's connections closed."""
        for each in list(self.sockets.values()):
            if each.user is process:
                each.ended = True

    def deliver(self, notice: Connected | Data | Ended) -> None:
        if (target := self.sockets.get(notice.connection)) is None:
            return
        if isinstance(notice, Data):
            target.inbox += notice.data
        elif isinstance(notice, Ended):
            target.ended, target.error = True, errno.ECONNRESET if notice.reset else 0
        else:
            target.connecting, target.connected = False, not notice.refused
            target.error, target.room = errno.ECONNREFUSED if notice.refused else 0, notice.room


network = Network()
scheduler.handlers.update({**dict.fromkeys((Connected, Data, Ended), network.deliver), Reroute: network.reroute})


class Socket:
    makefile = socket.socket.makefile

    def __init__(self, family: int = -1, type: int = -1, proto: int = -1, fileno: int | None = None) -> None:
        self._closed = self.remote = self.connecting = self.connected = self.ended = False
        self.can_send = True
        self.room: int | None = None  # how many more bytes it can write, if the server has stopped reading
        self.family = socket.AF_INET if family == -1 else family
        self.type = socket.SOCK_STREAM if type == -1 else type
        self.proto = max(proto, 0)
        self.timeout = socket.getdefaulttimeout()
        self.kernel_timeouts: dict[int, float | None] = {}
        self.inbox = bytearray()
        self.error = self._io_refs = 0
        self.address: Any = None
        self.user = Process.running
        self.peer: Socket | None = None  # the other half of a socketpair
        self.descriptor = network.last_descriptor = network.last_descriptor + 1
        if fileno is not None or self.type != socket.SOCK_STREAM:
            raise _error(errno.EPERM)
        network.sockets[self.descriptor] = self

    def readable(self) -> bool:
        return bool(self.inbox or self.ended or self.error)

    def writable(self) -> bool:
        return not self.connecting and (self.room != 0 or self.ended)

    def connect(self, address: Any) -> None:
        if isinstance(address, str | bytes):
            raise _error(errno.EPERM)
        self.address = getaddrinfo(*address[:2])[0][4]
        host = names.host_at(self.address[0])
        self.remote, self.connected, self.connecting = True, scheduler.link.accepting, not scheduler.link.accepting
        scheduler.link.report(Connect(self.descriptor, current_call.get(), learner_line(), self.connected, host))
        if self.connected:
            return
        if self.timeout == 0:
            raise _error(errno.EINPROGRESS)
        self._await(self.writable, socket.SO_SNDTIMEO, errno.EINPROGRESS)
        self._raise_pending_error()

    def connect_ex(self, address: Any) -> int:
        try:
            self.connect(address)
        except OSError as error:
            return error.errno or errno.EAGAIN
        return 0

    def send(self, data: Any, flags: int = 0) -> int:
        self._require_connection()
        if not self.can_send:
            raise _error(errno.EPIPE)
        data = bytes(memoryview(data))
        if data and self.room is not None:
            data = data[: self._take_room(len(data))]
        if self.peer:
            self.peer.inbox += data
        else:
            self.user = Process.running
            network.uploaded += len(data)
            if network.uploaded > network.most_uploaded:
                scheduler.link.breach("upload")
            self._report(data)
        return len(data)

    def sendall(self, data: Any, flags: int = 0) -> None:
        sent = self.send(data)
        if self.room == 0 and (rest := bytes(memoryview(data))[sent:]):
            self.send(rest)

    def sendmsg(self, buffers: Iterable[Any]) -> int:
        return self.send(b"".join(buffers))

    def recv(self, size: int, flags: int = 0) -> bytes:
        self._require_connection()
        if not self.readable():
            if self.timeout == 0 and self.peer:
                raise _error(errno.EAGAIN)
            self._await_data()
        if not self.inbox:
            self._raise_pending_error()
        data = bytes(self.inbox[:size])
        if not (flags and flags & socket.MSG_PEEK):
            del self.inbox[:size]
        return data

    def recv_into(self, buffer: Any, size: int = 0, flags: int = 0) -> int:
        data = self.recv(size or len(buffer), flags)
        buffer[: len(data)] = data
        return len(data)

    def shutdown(self, how: int) -> None:
        self._require_connection()
        self.ended = self.ended or how != socket.SHUT_WR
        self.can_send = self.can_send and how == socket.SHUT_RD
        if self.peer and not self.can_send:
            self.peer.ended = True

    def close(self) -> None:
        self._closed = True
        if not self._io_refs:  # as on a real socket, a file from makefile() keeps it open
            self._release()

    def settimeout(self, seconds: float | None) -> None:
        self.timeout = None if seconds is None else check_duration(seconds, "Timeout value out of range")

    def gettimeout(self) -> float | None:
        return self.timeout

    def setblocking(self, blocking: bool) -> None:
        self.timeout = None if blocking else 0.0

    def getblocking(self) -> bool:
        return self.timeout != 0

    def setsockopt(self, level: int, option: int, value: Any, length: int = 0) -> None:
        """Only the timeouts change how the simulated network behaves."""
        if level == socket.SOL_SOCKET and option in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):
            seconds, microseconds = struct.unpack("ll", value)
            self.kernel_timeouts[option] = seconds + microseconds / 1e6 or None

    def getsockopt(self, level: int, option: int) -> int:
        if (level, option) != (socket.SOL_SOCKET, socket.SO_ERROR):
            return 0
        number, self.error = self.error, 0
        return number

    def bind(self, address: object) -> None:
        raise _error(errno.EPERM)

    def getpeername(self) -> Any:
        self._require_connection()
        return self.address

    def getsockname(self) -> tuple[str, int]:
        return "192.0.2.2", 50_000

    def fileno(self) -> int:
        return self.descriptor

    def _report(self, data: bytes) -> None:
        """A body joins its head, since the judge reads a request much sooner when it comes whole."""
        last = scheduler.link.actions[-1] if scheduler.link.actions else None
        if isinstance(last, Send) and last.connection == self.descriptor and _is_head(last.data):
            last.data += data
        else:
            scheduler.link.report(Send(self.descriptor, data, current_call.get(), learner_line()))

    def _take_room(self, wanted: int) -> int:
        """The server never reads again, so a wait for room can only end in an error."""
        if not self.room:
            self._await(self.writable, socket.SO_SNDTIMEO, errno.EAGAIN)
            self._raise_pending_error()
            raise _error(errno.EPIPE)
        taken = min(wanted, self.room)
        self.room -= taken
        return taken

    def _await_data(self) -> None:
        """Closing a socket from another thread does not wake its reader: the kernel keeps it open until then."""
        self._io_refs += 1
        try:
            self._await(self.readable, socket.SO_RCVTIMEO, errno.EAGAIN)
        finally:
            self._decref_socketios()
        if self.timeout:  # Python waited in poll(), and only now tries to read.
            self._require_connection()

    def _await(self, ready: Callable[[], bool], option: int, would_block: int) -> None:
        seconds = self.kernel_timeouts.get(option) if self.timeout is None else self.timeout
        if not scheduler.wait(ready, seconds, [self.descriptor] * self.remote):
            raise TimeoutError("timed out") if self.timeout else _error(would_block)

    def _require_connection(self) -> None:
        if not self.connected:
            raise _error(errno.EBADF if self._closed else errno.ENOTCONN)

    def _raise_pending_error(self) -> None:
        if self.error:
            raise _error(self.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR))

    def _decref_socketios(self) -> None:
        self._io_refs -= 1
        if self._closed:
            self.close()

    def _release(self) -> None:
        if self.remote:
            scheduler.link.report(Close(self.descriptor))
        if self.peer:
            self.peer.ended = True
        self.remote = self.connected = False
        self.descriptor = -1

    __del__ = _release

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


def begin_lookup(host: Any) -> Socket | None:
    """A socket on which the answer will come, unless the name needs no lookup."""
    name = names.spelled(host)
    if network.direct or names.is_address(name):
        return None
    line = Socket()
    line.remote = line.connected = True
    line.timeout = None  # no timeout applies to a real lookup either
    scheduler.link.report(LookUp(line.descriptor, current_call.get(), learner_line(), name))
    return line


def getaddrinfo(host: Any, port: Any, family: int = 0, type: int = 0, proto: int = 0, flags: int = 0) -> list[Any]:
    if flags & socket.AI_NUMERICHOST and not names.is_address(names.spelled(host)):
        return names.answer(host, port, NAME_UNKNOWN)
    if line := begin_lookup(host):
        with line:
            return names.answer(host, port, line.recv(names.ANSWER_BYTES))
    return names.answer(host, port)


def socketpair(*kind: object) -> tuple[Socket, Socket]:
    left, right = Socket(), Socket()
    left.peer, right.peer = right, left
    left.connected = right.connected = True
    return left, right


def install() -> None:
    vars(socket).update(
        socket=Socket,
        socketpair=socketpair,
        getaddrinfo=getaddrinfo,
        gethostbyname=lambda host: getaddrinfo(host, 0)[0][4][0],
        gethostname=lambda: "client",
        has_ipv6=False,
    )
