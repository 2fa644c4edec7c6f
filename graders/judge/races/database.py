"""The judge's side of the database: which caller has which connection, and who holds a lock."""

from msgspec import msgpack

from graders.authoring.race_steps import Tables
from graders.authoring.violations import Violation
from graders.judge.clock import Clock
from graders.judge.races.statements import SQLITE_BUSY, purpose_of
from graders.judge.submission import Submission
from graders.model.defects import Misuse
from graders.model.errors import AuthorError
from graders.model.failures.races import TableDropped, UnreadableDatabase
from graders.wire import sql
from graders.wire.limits import DATABASE_CONNECTIONS, LimitReached

NEEDS_LOCK = ("lock", "edit", "write")
_outcomes = msgpack.Decoder(sql.Outcome)


def _rows(dump: sql.Outcome) -> Tables:
    return {name: [dict(zip(t.columns, row, strict=True)) for row in t.rows] for name, t in dump.tables.items()}


class Database:
    def __init__(self, submission: Submission, schema: str, clock: Clock) -> None:
        self.submission, self.clock = submission, clock
        self.connections: dict[int, int] = {}  # by call
        self.has_snapshot: set[int] = set()
        self.writer: int | None = None
        self.uncommitted = False  # whether the writer has changed any row
        self.commits = 0  # ends of transactions that may have changed something
        self.saw_impatient_writer = False  # one that might have failed at once, had another held the lock
        self._may_have_changed: set[int] = set()
        self._set_own_timeout: set[int] = set()
        initial = self._order(sql.Reset(schema, clock.wall))
        if initial.error:
            raise AuthorError(Misuse("bad_schema", initial.message, path=str(submission.authored_path)))
        self.columns = {name: table.columns for name, table in initial.tables.items()}
        self.first_tables = _rows(initial)

    def execute(self, call: int, statement: sql.Statement) -> sql.Outcome:
        outcome = self._order(sql.Execute(self._connection(call), statement, self.clock.wall))
        purpose = purpose_of(statement.sql)
        if purpose == "setting" and "busy_timeout" in statement.sql.lower():
            self._set_own_timeout.add(call)
        if purpose in NEEDS_LOCK and self.writer != call:
            has_read = call in self.has_snapshot or statement.has_unread_rows
            self.saw_impatient_writer |= has_read or call in self._set_own_timeout
        # A write takes the lock even if it then changes nothing, or hits a constraint.
        if outcome.changes or (purpose in NEEDS_LOCK and outcome.error in ("", "IntegrityError")):
            self.writer = call if self.writer is None else self.writer
            self.uncommitted |= outcome.changes > 0
            if outcome.changes or outcome.error or purpose == "write":
                self._may_have_changed.add(call)
        if not outcome.in_transaction:
            self.commits += call in self._may_have_changed
            self._end_transaction(call)
        elif not outcome.error and purpose not in ("begin", "lock", "setting"):
            self.has_snapshot.add(call)
        return outcome

    def would_wait(self, call: int, outcome: sql.Outcome) -> bool:
        """SQLite waits for the write lock, unless the transaction has already read: then it fails at once."""
        return outcome.code == SQLITE_BUSY and outcome.busy_timeout > 0 and call not in self.has_snapshot

    def disconnect(self, call: int) -> None:
        if (number := self.connections.pop(call, None)) is not None:
            self._order(sql.Disconnect(number))
            self._end_transaction(call)

    def tables(self) -> Tables:
        dump = self._order(sql.Dump())
        if dump.error:
            raise Violation(UnreadableDatabase(dump.message, is_too_large=dump.error == "DataError"))
        for name, columns in self.columns.items():
            if name not in dump.tables or not set(columns) <= set(dump.tables[name].columns):
                raise Violation(TableDropped(name))
        return _rows(dump)

    def _end_transaction(self, call: int) -> None:
        self.has_snapshot.discard(call)
        self._may_have_changed.discard(call)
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
