"""Steps in which the network fails, from the lookup of the name to the wait for an answer."""

import sys
from copy import deepcopy
from typing import Any, Literal, get_args

from msgspec.structs import replace

from graders import arguments
from graders.steps.base import Entry, Step, is_entry
from graders.steps.replies import reply
from graders.wire.handshake import CertificateProblem

_BEFORE_REQUEST = ("dns_failure", "refuse", "stall_connect", "stall_handshake", "stall_upload")


class Fault(Step, frozen=True, dict=True):
    @property
    def written_at(self) -> tuple[str, int] | None:
        """The author's file and line that made it, if it may stand only in a list. This plays no part in equality."""
        return vars(self).get("place")


class NetworkFault(Fault, frozen=True):
    kind: Literal[
        "dns_failure",
        "refuse",
        "stall_connect",
        "stall_handshake",
        "stall_upload",
        "silence",
        "reset",
        "hang_up",
        "corrupt_record",
        "crash",
    ]
    after: float = 0
    temporary: bool = False  # of a failed lookup

    @property
    def before_request(self) -> bool:
        return self.kind in _BEFORE_REQUEST


class Hurdle(Fault, frozen=True):
    """An attempt that gets past it meets `then`."""

    then: Entry

    @property
    def before_request(self) -> bool:
        return True

    def __deepcopy__(self, memo: dict[int, Any]) -> Step:
        return replace(self, then=deepcopy(self.then, memo))


class SlowDns(Hurdle, frozen=True):
    seconds: float


class BadCertificate(Hurdle, frozen=True):
    problem: CertificateProblem


def _with_place(fault: Fault) -> Step:
    caller = sys._getframe(2)
    if not caller.f_globals.get("__name__", "").startswith("graders."):
        vars(fault)["place"] = caller.f_code.co_filename, caller.f_lineno
    return fault


def dns_failure(*, after: float = 0, temporary: bool = False) -> Step:
    """Answer the lookup with "no such name", or if `temporary` with "try again"."""
    arguments.seconds("after", after)
    arguments.flags(temporary=temporary)
    return _with_place(NetworkFault("dns_failure", after, temporary))


def slow_dns(then: Entry, *, seconds: float) -> Step:
    """Take so long over the lookup. The same attempt then meets `then`."""
    arguments.require(is_entry(then), "then", then, "a step such as reply(200), or a function")
    is_lookup = isinstance(then, SlowDns) or (isinstance(then, NetworkFault) and then.kind == "dns_failure")
    arguments.require(not is_lookup, "then", then, "a step that follows the lookup (dns_failure takes after=)")
    arguments.seconds("seconds", seconds)
    return _with_place(SlowDns(then, seconds))


def refuse() -> Step:
    return _with_place(NetworkFault("refuse"))


def stall_connect() -> Step:
    """Neither accept nor refuse the connection."""
    return _with_place(NetworkFault("stall_connect"))


def stall_handshake() -> Step:
    """Accept the connection, and never answer the TLS handshake."""
    return _with_place(NetworkFault("stall_handshake"))


def stall_upload(*, reset_after: float = 60) -> Step:
    """Stop reading the request, so that a client cannot write all of a long one. Later, reset the connection."""
    arguments.seconds("reset_after", reset_after)
    return _with_place(NetworkFault("stall_upload", reset_after))


def bad_certificate(problem: CertificateProblem = "expired", *, then: Entry | None = None) -> Step:
    """Show a certificate that fails verification. A client that goes on all the same meets `then`, or a 200."""
    arguments.one_of("problem", problem, get_args(CertificateProblem))
    then = reply() if then is None else then
    answers = is_entry(then) and not (isinstance(then, Step) and then.before_request)
    arguments.require(answers, "then", then, "a step that meets a request, such as reply(200), or a function")
    return _with_place(BadCertificate(then, problem))


def silence() -> NetworkFault:
    """Read the request and never answer."""
    return NetworkFault("silence")


def reset(*, after: float = 0) -> NetworkFault:
    """Read the request and reset the connection."""
    arguments.seconds("after", after)
    return NetworkFault("reset", after)


def hang_up(*, after: float = 0) -> NetworkFault:
    """Read the request and close the connection without a word."""
    arguments.seconds("after", after)
    return NetworkFault("hang_up", after)


def corrupt_record(*, after: float = 0) -> NetworkFault:
    """Read the request, and answer with a TLS record that cannot be decrypted."""
    arguments.seconds("after", after)
    return NetworkFault("corrupt_record", after)


def crash() -> NetworkFault:
    """Read the request and kill the process that sent it."""
    return NetworkFault("crash")
