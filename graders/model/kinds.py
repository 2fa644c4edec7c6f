"""The ways in which an attempt or a call can end, and the kinds of step in a race."""

from typing import Literal

from msgspec import Struct

# "timeout": the client stopped waiting first. "cut": the server stopped partway through its response.
# "waiting": still open when the run ended. "cancelled": the client dropped it when its call was cancelled.
# "unresolved": the lookup failed. "untrusted": the client rejected the certificate. "corrupt": a TLS record was.
AttemptOutcome = Literal[
    "response",
    "unresolved",
    "refused",
    "untrusted",
    "reset",
    "closed",
    "corrupt",
    "cut",
    "timeout",
    "waiting",
    "cancelled",
]
CallOutcome = Literal["returned", "raised", "cancelled", "killed", "unfinished"]
Phase = Literal["lookup", "connect", "handshake", "upload", "answer", "body"]  # what the client was waiting for last

StepKind = Literal[
    # A statement. `rows` is how many it read or changed.
    "read",
    "inserted",
    "updated",
    "deleted",
    "began",
    "took_lock",
    "waited_for_lock",
    "committed",
    "rolled_back",
    "ran",
    "hit_constraint",
    "found_locked",
    "failed",
    # An operation on the store. `rows` is 1 if it found or changed its key, and else 0.
    "read_key",
    "set_key",
    "set_expiry",
    "deleted_key",
    "left_key",
    "bad_expiry",
    # A request, and the three ends of a caller.
    "sent",
    "returned",
    "raised",
    "killed",
    # Format 1 stored only a phrase, which is in `detail_text`.
    "worded",
]
READS: frozenset[StepKind] = frozenset({"read", "read_key"})
WRITES: frozenset[StepKind] = frozenset({"inserted", "updated", "deleted", "set_key", "set_expiry", "deleted_key"})
ENDS: frozenset[StepKind] = frozenset({"returned", "raised", "killed"})
LeftOpen = Literal["changes", "lock"]  # what a caller had not committed when it ended


class Met(Struct, frozen=True, omit_defaults=True):
    """What became of an attempt."""

    outcome: AttemptOutcome
    status: int | None = None
    phase: Phase = "answer"
