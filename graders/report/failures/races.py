"""Sentences for callers that meet in a database or a store."""

from graders.model.failures import races
from graders.report.failures.base import word

word(
    races.UnhandledConflict,
    "The database refused the row, and the caller got a crash for an answer.",
    "Expect the conflict.",
)
word(
    races.UnhandledLock,
    lambda failure: (
        "A writer waits only 5 s for the lock. Keep transactions short."
        if failure.waited
        else "A writer does not wait for the lock if its transaction has already read. "
        "Open a transaction that reads first with BEGIN IMMEDIATE."
    ),
)
word(
    races.WrongAnswer,
    lambda failure: (
        "Caller {lane} raised {got}, where {expected} was expected."
        if failure.raised
        else "Caller {lane} returned {got}, where {expected} was expected."
    ),
)
word(
    races.WrongRows,
    lambda failure: (
        "In the end, {table} ({columns}) held {unexpected}, where it should hold {missing}."
        if failure.unexpected and failure.missing
        else "In the end, {table} ({columns}) held {unexpected}, which should not be there."
        if failure.unexpected
        else "In the end, {table} ({columns}) did not hold {missing}."
    ),
    lambda failure: "Caller {uncommitted} ended with a transaction open. Commit it." if failure.uncommitted else None,
)
word(races.ErrorReplaced, "After {met}, caller {lane} raised {got} in place of the request's own error.")
word(
    races.LockLeftHeld,
    "Caller {lane} still held the write lock when it ended.",
    "Commit or roll back on every path.",
)
word(
    races.LockHeldAcrossRequest,
    "Caller {lane} sent its request while it held the database's write lock, so every other writer had to wait for "
    "the reply.",
    "Commit before you send.",
)
word(
    races.RequestsOverlapped,
    "Request {later} was sent at {at} s, while request {earlier} was under way (from {start} s to {end} s).",
)
word(races.UnreadableDatabase, "The database cannot be read after your code ran: {reason}.")
word(races.TableDropped, "Your code dropped the table {table}, or one of its columns.", "Other programs need it.")
