"""The judge's side of the database: which caller has which connection, and who holds a lock."""

import re
from functools import lru_cache
from typing import Any

from msgspec import msgpack

from graders.authoring.record import Violation
from graders.judge.clock import Clock
from graders.judge.submission import Submission
from graders.model.errors import AuthorError
from graders.report.quantities import count
from graders.wire import sql
from graders.wire.limits import DATABASE_CONNECTIONS, LimitReached
from graders.wire.values import pack

SQLITE_BUSY = 5
WRITES = ("INSERT", "REPLACE", "UPDATE", "DELETE", "CREATE", "ALTER", "DROP")
COMMENT = re.compile(r"--[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_outcomes = msgpack.Decoder(sql.Outcome)


@lru_cache(maxsize=32)
def keywords(statement: str) -> list[str]:
    """Its first words, good enough to describe it and to spare the explorer needless choices."""
    return [*COMMENT.sub(" ", statement[:2000]).replace(";", " ").upper().split(None, 2), "", ""][:2]


def describe(statement: str, outcome: sql.Outcome) -> str:
    verb, mode = keywords(statement)
    if outcome.error:
        return "hit a constraint" if outcome.error == "IntegrityError" else f'got the error "{outcome.message[:60]}"'
    if verb == "BEGIN":
        return "took the write lock" if mode in ("IMMEDIATE", "EXCLUSIVE") else "began a transaction"
    if verb in ("INSERT", "REPLACE"):
        return "inserted" if outcome.changes else "inserted nothing"
    if verb in ("UPDATE", "DELETE"):
        return f"{verb.lower()}d {count(outcome.rowcount, 'row') if outcome.changes else 'no row'}"
    if outcome.table and outcome.table.columns:
        return f"read {count(len(outcome.table.rows), 'row') if outcome.table.rows else 'no row'}"
    return {"COMMIT": "committed", "END": "committed", "ROLLBACK": "rolled back"}.get(verb, f"ran {verb[:20]}")


class Database:
    def __init__(self, submission: Submission, schema: str, clock: Clock) -> None:
        self.submission, self.clock = submission, clock
        self.connections: dict[int, int] = {}  # by call
        self.has_snapshot: set[int] = set()
        self.writer: int | None = None
        self.uncommitted = False  # whether the writer has changed anything
        initial = self._order(sql.Reset(schema, clock.wall))
        if initial.error:
            raise AuthorError(submission.authored_path, None, f"The database's script fails: {initial.message}")
        self.columns = {name: table.columns for name, table in initial.tables.items()}

    def execute(self, call: int, statement: str, parameters: Any, many: bool, isolation: str | None) -> sql.Outcome:
        order = sql.Execute(self._connection(call), statement, pack(parameters), many, isolation, self.clock.wall)
        outcome = self._order(order)
        verb, mode = keywords(statement)
        if not outcome.in_transaction:
            self._end_transaction(call)
            return outcome
        # A write takes the lock even if it then changes nothing, or hits a constraint.
        writes = verb in WRITES or (verb == "BEGIN" and mode in ("IMMEDIATE", "EXCLUSIVE"))
        if outcome.changes or (writes and outcome.error in ("", "IntegrityError")):
            self.writer = call
        self.uncommitted |= outcome.changes > 0
        if not outcome.error and verb not in ("BEGIN", "SAVEPOINT"):
            self.has_snapshot.add(call)
        return outcome

    def would_wait(self, call: int, outcome: sql.Outcome) -> bool:
        """SQLite waits for the write lock, unless the transaction has already read: then it fails at once."""
        return outcome.code == SQLITE_BUSY and call not in self.has_snapshot

    def disconnect(self, call: int) -> None:
        if (number := self.connections.pop(call, None)) is not None:
            self._order(sql.Disconnect(number))
            self._end_transaction(call)

    def tables(self) -> dict[str, list[dict[str, Any]]]:
        dump = self._order(sql.Dump())
        if dump.error:
            raise Violation(f"The database cannot be read after your code ran: {dump.message}.")
        for name, columns in self.columns.items():
            if name not in dump.tables or not set(columns) <= set(dump.tables[name].columns):
                raise Violation(f"Your code dropped the table {name}, or one of its columns. Other programs need it.")
        return {name: [dict(zip(t.columns, row, strict=True)) for row in t.rows] for name, t in dump.tables.items()}

    def _end_transaction(self, call: int) -> None:
        self.has_snapshot.discard(call)
        if self.writer == call:
            self.writer, self.uncommitted = None, False

    def _connection(self, call: int) -> int:
        if call not in self.connections:
            if not (free := set(range(DATABASE_CONNECTIONS)) - set(self.connections.values())):
                message = f"At most {DATABASE_CONNECTIONS} callers can use the database at once."
                raise AuthorError(self.submission.authored_path, None, message)
            self.connections[call] = min(free)
        return self.connections[call]

    def _order(self, order: object) -> sql.Outcome:
        outcome = self.submission.database.exchange(order, _outcomes)
        if outcome.error == "MemoryError":
            raise LimitReached("memory")
        return outcome
