"""The judge's side of the database: which caller has which connection, and who holds a lock."""

from typing import Any

from msgspec import msgpack

from graders.authoring.violations import Violation
from graders.judge.clock import Clock
from graders.judge.races.statements import SQLITE_BUSY, keywords
from graders.judge.submission import Submission
from graders.model.defects import Misuse
from graders.model.errors import AuthorError
from graders.model.failures.races import TableDropped, UnreadableDatabase
from graders.wire import sql
from graders.wire.limits import DATABASE_CONNECTIONS, LimitReached

WRITES = ("INSERT", "REPLACE", "UPDATE", "DELETE", "CREATE", "ALTER", "DROP")
_outcomes = msgpack.Decoder(sql.Outcome)


class Database:
    def __init__(self, submission: Submission, schema: str, clock: Clock) -> None:
        self.submission, self.clock = submission, clock
        self.connections: dict[int, int] = {}  # by call
        self.has_snapshot: set[int] = set()
        self.writer: int | None = None
        self.uncommitted = False  # whether the writer has changed anything
        initial = self._order(sql.Reset(schema, clock.wall))
        if initial.error:
            raise AuthorError(Misuse("bad_schema", initial.message, path=str(submission.authored_path)))
        self.columns = {name: table.columns for name, table in initial.tables.items()}

    def execute(self, call: int, statement: sql.Statement) -> sql.Outcome:
        outcome = self._order(sql.Execute(self._connection(call), statement, self.clock.wall))
        verb, mode = keywords(statement.sql)
        if not outcome.in_transaction:
            self._end_transaction(call)
            return outcome
        # A write takes the lock even if it then changes nothing, or hits a constraint.
        writes = verb in WRITES or (verb == "BEGIN" and mode in ("IMMEDIATE", "EXCLUSIVE"))
        if outcome.changes or (writes and outcome.error in ("", "IntegrityError")):
            self.writer = call
        self.uncommitted |= outcome.changes > 0
        if not outcome.error and verb not in ("BEGIN", "SAVEPOINT", "PRAGMA"):
            self.has_snapshot.add(call)
        return outcome

    def would_wait(self, call: int, outcome: sql.Outcome) -> bool:
        """SQLite waits for the write lock, unless the transaction has already read: then it fails at once."""
        return outcome.code == SQLITE_BUSY and outcome.busy_timeout > 0 and call not in self.has_snapshot

    def disconnect(self, call: int) -> None:
        if (number := self.connections.pop(call, None)) is not None:
            self._order(sql.Disconnect(number))
            self._end_transaction(call)

    def tables(self) -> dict[str, list[dict[str, Any]]]:
        dump = self._order(sql.Dump())
        if dump.error:
            raise Violation(UnreadableDatabase(dump.message))
        for name, columns in self.columns.items():
            if name not in dump.tables or not set(columns) <= set(dump.tables[name].columns):
                raise Violation(TableDropped(name))
        return {name: [dict(zip(t.columns, row, strict=True)) for row in t.rows] for name, t in dump.tables.items()}

    def _end_transaction(self, call: int) -> None:
        self.has_snapshot.discard(call)
        if self.writer == call:
            self.writer, self.uncommitted = None, False

    def _connection(self, call: int) -> int:
        if call not in self.connections:
            if not (free := set(range(DATABASE_CONNECTIONS)) - set(self.connections.values())):
                path = str(self.submission.authored_path)
                raise AuthorError(Misuse("too_many_callers", str(DATABASE_CONNECTIONS), path=path))
            self.connections[call] = min(free)
        return self.connections[call]

    def _order(self, order: object) -> sql.Outcome:
        outcome = self.submission.database.exchange(order, _outcomes)
        if outcome.error == "MemoryError":
            raise LimitReached("memory")
        return outcome
