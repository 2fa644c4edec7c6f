"""A connection that is used by one caller after another, and looks newly opened to each."""

import sqlite3
from typing import Any

from graders.model.text import encodable
from graders.runtimes.python.sql import policy
from graders.runtimes.python.sql.connections import read_table
from graders.wire.sql import Outcome, Statement

DEFAULT_BUSY_SECONDS = 5  # as sqlite3.connect() has it
RESET_SETTINGS = f"""
    {"".join(f"PRAGMA {name} = OFF;" for name in policy.SWITCHES)}
    PRAGMA temp_store = DEFAULT; PRAGMA temp_store = MEMORY; -- A change of this setting drops all temporary objects.
    CREATE TEMP TABLE _counters (unused);"""
# SQL cannot set last_insert_rowid() and changes(). These statements leave both at 0.
RESET_COUNTERS = ("REPLACE INTO temp._counters (rowid) VALUES (0)", "DELETE FROM temp._counters WHERE 0")


class Usage:
    """Tells a connection whether what it remembers, such as the schema, is still right for the next caller."""

    script = ""  # which made the present database
    only_plain_statements = True  # so far, from every caller of every run


def failure(error: Exception) -> Outcome:
    code, code_name = getattr(error, "sqlite_errorcode", 0), getattr(error, "sqlite_errorname", "")
    return Outcome(error=type(error).__name__, message=encodable(str(error)), code=code, code_name=code_name)


def _bindable(parameters: Any) -> Any:
    """Puts back an object for each value that SQLite cannot take, so that SQLite itself words the refusal."""

    def restore(value: Any) -> Any:
        return type(value[0], (), {})() if type(value) is list else value

    if isinstance(parameters, dict):
        return {name: restore(value) for name, value in parameters.items()}
    return list(map(restore, parameters))


class CallerConnection:
    def __init__(self, connection: sqlite3.Connection, usage: Usage) -> None:
        self.connection, self.usage = connection, usage
        self.in_use = self.is_resetting = self.asked_for_tuning = False
        self.script: str | None = None  # the one whose schema it knows
        self.schemas_seen = 0
        self.earlier_changes = 0  # made by earlier callers
        self.tuning: sqlite3.Connection | None = None  # an empty database that takes the caller's tuning pragmas
        self.open_read: sqlite3.Cursor | None = None  # stands for the caller's cursors that have rows left
        connection.create_function("total_changes", 0, lambda: connection.total_changes - self.earlier_changes)
        connection.set_authorizer(self._authorize)

    def execute(self, statement: Statement) -> Outcome:
        if not self.in_use:
            self._reset()
        connection, self.asked_for_tuning = self.connection, False
        if not statement.has_unread_rows:
            self.open_read = None
        changes_before = connection.total_changes
        try:
            outcome = self._run(statement)
        except Exception as error:
            outcome = failure(error)
            outcome.busy_timeout = self._busy_timeout()
        outcome.changes, outcome.in_transaction = connection.total_changes - changes_before, connection.in_transaction
        return outcome

    def release(self) -> None:
        self.in_use, self.tuning, self.open_read = False, None, None
        self.connection.rollback()

    def _run(self, statement: Statement) -> Outcome:
        connection = self.connection
        if connection.isolation_level != statement.isolation_level:
            connection.isolation_level = statement.isolation_level  # type: ignore[assignment]
        # sqlite3 keeps compiled statements by their text. The comment sets aside those made for an earlier schema.
        sql = f"/* {self.schemas_seen} */{statement.sql}"
        try:
            if statement.many:
                cursor = connection.executemany(sql, map(_bindable, statement.parameters))
            else:
                cursor = connection.execute(sql, _bindable(statement.parameters))
        except sqlite3.DatabaseError:
            if not self.asked_for_tuning:
                raise
            self.tuning = self.tuning or sqlite3.connect(":memory:", timeout=DEFAULT_BUSY_SECONDS)
            self.tuning.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
            return Outcome(read_table(self.tuning.execute(statement.sql)), lastrowid=0)
        table = read_table(cursor)
        if table.rows and not self.open_read:
            self.open_read = connection.execute("SELECT 1 FROM sqlite_master")
        return Outcome(table, cursor.rowcount, cursor.lastrowid)

    def _busy_timeout(self) -> float:
        if self.open_read:  # SQLite never lets a reader wait to become a writer.
            return 0
        return self.tuning.execute("PRAGMA busy_timeout").fetchone()[0] / 1000 if self.tuning else DEFAULT_BUSY_SECONDS

    def _reset(self) -> None:
        connection, self.is_resetting = self.connection, True
        connection.isolation_level = None
        is_outdated = self.script != self.usage.script or not self.usage.only_plain_statements
        if is_outdated:
            connection.executescript(RESET_SETTINGS)
        if connection.total_changes != self.earlier_changes:
            for sql in RESET_COUNTERS:
                connection.execute(sql)
        if is_outdated:
            connection.execute("PRAGMA writable_schema = RESET")  # It reads the schema again when it next needs it.
            self.schemas_seen += 1
        self.script, self.earlier_changes = self.usage.script, connection.total_changes
        self.in_use, self.is_resetting = True, False

    def _authorize(self, action: int, first: Any, second: str | None, database: str | None, trigger: object) -> int:
        if self.is_resetting:
            return sqlite3.SQLITE_OK
        if action == sqlite3.SQLITE_PRAGMA and first.lower() in policy.TUNING:
            self.asked_for_tuning = True
        elif action not in policy.PLAIN_ACTIONS:
            self.usage.only_plain_statements = False
        return sqlite3.SQLITE_OK if policy.allows(action, first, second) else sqlite3.SQLITE_DENY
