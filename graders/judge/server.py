"""The fake server. It does no I/O, so the simulator and a real port can both play the same scenario."""

import inspect
import re
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from graders.authoring.authored import authored
from graders.authoring.record import Request
from graders.judge.clock import Clock
from graders.model.defects import Misuse
from graders.model.errors import AuthorError
from graders.protocol import host_name
from graders.steps import Entry, Fault, Hurdle, NetworkFault, Responder, Scenario, Step, is_script, reply

if TYPE_CHECKING:
    from graders.judge.connection import Connection

NO_SERVER = reply(404, body="This scenario has no server.")
OTHER_HOSTS = "*"
_HOST = re.compile(r"\*|[\w-]{1,63}(\.[\w-]{1,63})*\.?|[0-9A-Fa-f]*:[0-9A-Fa-f]*:[0-9A-Fa-f:.]*")
_NO_SUCH_NAME = NetworkFault("dns_failure")


class Queue:
    """The entries that a host has yet to play. The last one repeats."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = deque(entries)

    @property
    def outage(self) -> Step | None:
        """The next step, if it acts before a request is sent."""
        step = self.entries[0]
        return step if isinstance(step, Step) and step.before_request else None

    def take(self) -> Entry:
        return self.entries.popleft() if len(self.entries) > 1 else self.entries[0]


def _is_direct(entry: Entry) -> bool:
    if isinstance(entry, NetworkFault):
        return entry.kind not in ("dns_failure", "stall_handshake")
    return not isinstance(entry, Hurdle)


class FakeServer:
    def __init__(self, scenario: Scenario | None, clock: Clock, path: Path) -> None:
        self.clock, self.path = clock, path
        self.guard: Callable[[], AbstractContextManager[None]] = partial(authored, path)  # around a responder
        self.load(scenario, copy=True)
        self.attempts: list[Request] = []
        self.looked_up: list[tuple[Request, Entry]] = []  # attempts past a slow lookup, with what they meet next
        self.connections = 0
        # Lets a race hold a request back until it is that caller's turn.
        self.admit: Callable[[Connection, Request], None] = lambda connection, request: connection.answer(request)

    def load(self, scenario: Scenario | None, *, copy: bool) -> None:
        """With `copy`, whatever state the scenario keeps belongs to this server alone."""
        path = self.path
        scenario = NO_SERVER if scenario is None else scenario
        given = scenario if isinstance(scenario, Mapping) else {OTHER_HOSTS: scenario}
        if not given or not all(map(is_script, given.values())):
            raise AuthorError(Misuse("bad_server", path=str(path)))
        scripts = {host: list(script) if isinstance(script, Sequence) else [script] for host, script in given.items()}
        entries = [entry for script in scripts.values() for entry in script]
        if copy and any(isinstance(entry, Hurdle) or not isinstance(entry, Step) for entry in entries):
            with authored(path):
                scripts = deepcopy(scripts)  # in one go, so that hosts which share an object still share its copy
        states = {host: script if isinstance(given[host], Sequence) else script[0] for host, script in scripts.items()}
        self.state = states if isinstance(scenario, Mapping) else states[OTHER_HOSTS]
        self.queues = {self._host_name(host): Queue(script) for host, script in scripts.items()}
        # Every lookup and handshake will succeed at once, so a client need not play them.
        self.direct = list(self.queues) == [OTHER_HOSTS] and all(map(_is_direct, entries))

    @property
    def accepting(self) -> bool:
        """The next connection will be accepted, whatever its host."""
        return self.direct and not self.queues[OTHER_HOSTS].outage

    def queue_for(self, host: str) -> Queue:
        return self.queues.get(host) or self.queues.get(OTHER_HOSTS) or Queue([_NO_SUCH_NAME])

    def record(self, host: str, connection: int, call: int, line: int | None) -> Request:
        now = self.clock.seconds
        attempt = Request(len(self.attempts) + 1, now, now, connection, call=call, line=line, host=host)
        self.attempts.append(attempt)
        return attempt

    def step_for(self, request: Request, entry: Entry) -> Step:
        while isinstance(entry, Hurdle):
            entry = entry.then
        if isinstance(entry, Step):
            return entry
        with self.guard():
            step = entry(request)
        if not isinstance(step, Step):
            path, line = self._place_of(entry)
            raise AuthorError(Misuse("not_a_step", repr(step), path=path, line=line))
        if isinstance(step, Fault) and step.before_request:
            path, line = step.written_at or self._place_of(entry)
            raise AuthorError(Misuse("step_too_late", path=path, line=line))
        return step

    def _place_of(self, responder: Responder) -> tuple[str, int | None]:
        function = responder if inspect.isroutine(responder) else type(responder).__call__
        code = getattr(function, "__code__", None)
        return (code.co_filename, code.co_firstlineno) if code else (str(self.path), None)

    def _host_name(self, key: object) -> str:
        """As a client looks it up."""
        if not isinstance(key, str) or not _HOST.fullmatch(key):
            raise AuthorError(Misuse("bad_host", repr(key), path=str(self.path)))
        with authored(self.path) if not key.isascii() else nullcontext():
            return host_name(key)
