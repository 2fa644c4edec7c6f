"""Sentences for callers that meet in a database or a store."""

from graders.model.failures import races
from graders.report.failures.base import word
from graders.words.templates import Plural, translatable

word(
    races.UnhandledConflict,
    translatable("The database refused the row, and your code did not handle that error."),
    translatable("Expect this conflict, and catch its exception."),
)
word(
    races.UnhandledLock,
    lambda failure: (
        translatable("A writer waits only 5 s for the lock. Keep transactions short.")
        if failure.waited
        else translatable(
            "A writer does not wait for the lock if its transaction has already read. Open a transaction that reads "
            "first with BEGIN IMMEDIATE."
        )
    ),
)
word(
    races.WrongAnswer,
    lambda failure: (
        translatable("Caller {lane} raised {got}, where {expected} was expected.")
        if failure.raised
        else translatable("Caller {lane} returned {got}, where {expected} was expected.")
    ),
)
word(
    races.WrongRows,
    lambda failure: (
        # Translators: {unexpected} and {missing} are rows of a table, as code.
        translatable("In the end, {table} ({columns}) held {unexpected}, where it should hold {missing}.")
        if failure.unexpected and failure.missing
        else translatable("In the end, {table} ({columns}) held {unexpected}, which should not be there.")
        if failure.unexpected
        else translatable("In the end, {table} ({columns}) did not hold {missing}.")
    ),
    lambda failure: (
        translatable("Caller {uncommitted} ended with a transaction open. Commit it.") if failure.uncommitted else None
    ),
)
# Translators: {met} is an outcome such as "a 503", always in its dictionary form.
word(races.ErrorReplaced, translatable("After {met}, caller {lane} raised {got} in place of the request's own error."))
word(
    races.LockLeftHeld,
    translatable("Caller {lane} still held the write lock when it ended."),
    translatable("Commit or roll back on every path."),
)
word(
    races.LockHeldAcrossRequest,
    translatable(
        "Caller {lane} sent its request while it held the database's write lock, so every other writer had to wait "
        "for the reply."
    ),
    translatable("Commit before you send."),
)
word(
    races.RequestsOverlapped,
    translatable(
        "Request {later} was sent at {at} s, while request {earlier} was under way (from {start} s to {end} s)."
    ),
)
word(
    races.UnreadableDatabase,
    lambda failure: (
        Plural(
            "database_rows",
            "Your code left more than {database_rows} row or {table_kib} KiB in a table, the limit here.",
            "Your code left more than {database_rows} rows or {table_kib} KiB in a table, the limit here.",
        )
        if failure.is_too_large
        else translatable("The database cannot be read after your code ran: {reason}.")
    ),
)
word(
    races.TableDropped,
    translatable("Your code dropped the table {table}, or one of its columns."),
    translatable("Other programs need it."),
)
