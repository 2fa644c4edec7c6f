"""The `db` that the learner's code is given. It looks like an sqlite3 connection, and sends each statement away."""

import itertools
import sqlite3
import weakref
from collections import deque
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NoReturn, Self

from graders.runtimes.python.simulator.link import current_call, learner_line
from graders.runtimes.python.simulator.services import ask, new_ticket
from graders.runtimes.python.simulator.statements import split_script, sql_values
from graders.wire.messages import Query
from graders.wire.sql import Outcome, Statement

ISOLATION_LEVELS = ("", "DEFERRED", "IMMEDIATE", "EXCLUSIVE")
ERRORS = {name: kind for name, kind in vars(sqlite3).items() if isinstance(kind, type) and issubclass(kind, Exception)}
OTHER_ERRORS = {kind.__name__: kind for kind in (OverflowError, TypeError)}


def _error(outcome: Outcome) -> Exception:
    error = (ERRORS | OTHER_ERRORS).get(outcome.error, ValueError)(outcome.message)
    if outcome.code:
        vars(error).update(sqlite_errorcode=outcome.code, sqlite_errorname=outcome.code_name)
    return error


@lru_cache
def _real_cursor(description: tuple[tuple[str, ...], ...]) -> sqlite3.Cursor:
    """sqlite3.Row takes its column names only from a real cursor."""
    names = ", ".join('0 AS "{}"'.format(column[0].replace('"', '""')) for column in description)
    return sqlite3.connect(":memory:", check_same_thread=False).execute(f"SELECT {names}")


class Cursor:
    __class__ = sqlite3.Cursor  # type: ignore[assignment]  # for isinstance()
    arraysize = 1

    def __init__(self, connection: "Connection") -> None:
        self.connection, self.row_factory = connection, connection.row_factory
        self.description: Any = None
        self.lastrowid: int | None = None
        self._rowcount, self._closed = -1, False
        self._rows: deque[Any] = deque()

    @property
    def rowcount(self) -> int:
        """With RETURNING, sqlite3 counts the rows only once all of them have been read."""
        return min(self._rowcount, 0) if self._rows else self._rowcount

    def execute(self, sql: str, parameters: Any = (), /) -> Self:
        self.lastrowid = self._run(sql, sql_values(parameters), many=False).lastrowid
        return self

    def executemany(self, sql: str, rows: Iterable[Any], /) -> Self:
        self._run(sql, [sql_values(row) for row in rows], many=True)
        return self

    def executescript(self, script: str, /) -> Self:
        self._require_open()
        self.connection.commit()
        for sql in split_script(script):
            self.connection._send(sql, [], False, None)
        return self

    def fetchone(self) -> Any:
        return next(self, None)

    def fetchmany(self, size: int | None = None) -> list[Any]:
        return list(itertools.islice(self, size or self.arraysize))

    def fetchall(self) -> list[Any]:
        return list(self)

    def close(self) -> None:
        self._rows.clear()
        self._closed = True

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Any:
        self._require_open()
        if not self._rows:
            raise StopIteration
        row = self._rows.popleft()
        if self.row_factory is sqlite3.Row:
            return sqlite3.Row(_real_cursor(self.description), row)
        return self.row_factory(self, row) if self.row_factory else row

    def _run(self, sql: str, parameters: object, many: bool) -> Outcome:
        if not isinstance(sql, str):
            raise TypeError(f"execute() argument 1 must be str, not {type(sql).__name__}")
        self._require_open()
        self._rows.clear()
        self.description, self._rowcount = None, -1
        outcome = self.connection._send(sql, parameters, many, self.connection._isolation_level)
        self._rowcount = outcome.rowcount
        if outcome.table and outcome.table.columns:
            self.description = tuple([(column, *[None] * 6) for column in outcome.table.columns])
            self._rows.extend(outcome.table.rows)
            self.connection._cursors.add(self)
        return outcome

    def _require_open(self) -> None:
        if self._closed:
            raise sqlite3.ProgrammingError("Cannot operate on a closed cursor.")
        self.connection._require_open()


class Connection:
    """Behaves as sqlite3.connect() does by default: a write opens a transaction, and commit() ends it."""

    __class__ = sqlite3.Connection  # type: ignore[assignment]  # for isinstance()

    def __init__(self) -> None:
        vars(self).update(ERRORS)
        self.row_factory: Any = None
        self.in_transaction = self._closed = False
        self.total_changes = 0
        self._isolation_level: str | None = ""
        self._cursors: weakref.WeakSet[Cursor] = weakref.WeakSet()
        self._call = current_call.get()

    @property
    def isolation_level(self) -> str | None:
        return self._isolation_level

    @isolation_level.setter
    def isolation_level(self, level: str | None) -> None:
        if level is None:
            self.commit()
        elif (level := str.upper(level)) not in ISOLATION_LEVELS:
            raise ValueError("isolation_level string must be '', 'DEFERRED', 'IMMEDIATE', or 'EXCLUSIVE'")
        self._isolation_level = level

    def cursor(self) -> Cursor:
        self._require_open()
        return Cursor(self)

    def execute(self, sql: str, parameters: Any = (), /) -> Cursor:
        return Cursor(self).execute(sql, parameters)

    def executemany(self, sql: str, rows: Iterable[Any], /) -> Cursor:
        return Cursor(self).executemany(sql, rows)

    def executescript(self, script: str, /) -> Cursor:
        return Cursor(self).executescript(script)

    def commit(self) -> None:
        self._require_open()
        if not self.in_transaction:
            return
        if self._cursors and any(cursor._rows and cursor._rowcount >= 0 for cursor in self._cursors):
            message = "cannot commit transaction - SQL statements in progress"  # a write with RETURNING
            raise _error(Outcome(error="OperationalError", message=message, code=5, code_name="SQLITE_BUSY"))
        self.execute("COMMIT")

    def rollback(self) -> None:
        self._require_open()
        if self.in_transaction:
            self.execute("ROLLBACK")

    def close(self) -> None:
        if not self._closed:
            self.rollback()
        self._closed = True

    def _refuse_callback(self, *arguments: object, **options: object) -> NoReturn:
        raise sqlite3.NotSupportedError("this database is in another process, and cannot call your functions")

    create_function = create_aggregate = create_collation = set_trace_callback = _refuse_callback

    def __enter__(self) -> Self:
        self._require_open()
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        try:
            if error is None:
                self.commit()
        finally:
            self.rollback()

    def _send(self, sql: str, parameters: object, many: bool, isolation_level: str | None) -> Outcome:
        has_unread_rows = bool(self._cursors) and any(cursor._rows for cursor in self._cursors)
        statement = Statement(str.encode(sql).decode(), parameters, many, isolation_level, has_unread_rows)
        outcome: Outcome = ask(Query(new_ticket(), self._call, statement, learner_line())).outcome
        self.in_transaction = outcome.in_transaction
        self.total_changes += outcome.changes
        if outcome.error:
            raise _error(outcome)
        return outcome

    def _require_open(self) -> None:
        if self._closed:
            raise sqlite3.ProgrammingError("Cannot operate on a closed database.")
