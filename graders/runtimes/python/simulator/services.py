"""The database connection and the key-value store as the learner sees them. The real ones are beyond the judge."""

import itertools
import sqlite3
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from datetime import timedelta
from functools import lru_cache
from typing import Any, Self

from graders.runtimes.python.simulator.link import current_call, learner_line
from graders.runtimes.python.simulator.scheduler import scheduler
from graders.wire.messages import Answer, Ask
from graders.wire.values import Instance, pack, unpack

_tickets = itertools.count()
_answers: dict[int, Answer] = {}
scheduler.handlers[Answer] = lambda answer: _answers.update({answer.ticket: answer})


def _unsupported(value: object) -> Instance:
    raise sqlite3.ProgrammingError(f"Error binding parameter: type '{type(value).__name__}' is not supported")


def _ask(call: int, operation: str, *arguments: object) -> Any:
    ticket = next(_tickets)
    scheduler.link.report(Ask(ticket, call, operation, pack(arguments, _unsupported), learner_line()))
    scheduler.wait(lambda: ticket in _answers)
    answer = _answers.pop(ticket)
    value = unpack(answer.value)
    if answer.error:
        message, attributes = value
        error = (getattr(sqlite3, answer.error, None) or ValueError)(message)
        vars(error).update(attributes)
        raise error
    return value


@lru_cache
def _describing(columns: tuple[str, ...]) -> sqlite3.Cursor:
    """sqlite3.Row takes its column names only from a real cursor."""
    names = ", ".join('0 AS "{}"'.format(column.replace('"', '""')) for column in columns)
    return sqlite3.connect(":memory:", check_same_thread=False).execute(f"SELECT {names}")


def _adapted(parameters: Any) -> Any:
    def adapt(value: object) -> object:
        return sqlite3.adapt(value, sqlite3.PrepareProtocol, value)

    if isinstance(parameters, Mapping):
        return {name: adapt(value) for name, value in parameters.items()}
    return [adapt(value) for value in parameters]


class Cursor:
    arraysize = 1

    def __init__(self, connection: "Connection") -> None:
        self.connection, self.row_factory = connection, connection.row_factory
        self.description: Any = None
        self.rowcount, self.lastrowid = -1, None
        self._rows: deque[Any] = deque()

    def execute(self, sql: str, parameters: Any = (), /) -> Self:
        return self._run("execute", sql, _adapted(parameters))

    def executemany(self, sql: str, rows: Iterable[Any], /) -> Self:
        return self._run("executemany", sql, [_adapted(row) for row in rows])

    def _run(self, operation: str, sql: str, parameters: Any) -> Self:
        if not isinstance(sql, str):
            raise TypeError(f"execute() argument 1 must be str, not {type(sql).__name__}")
        columns, rows, self.rowcount, self.lastrowid = self.connection._send(operation, sql, parameters)
        self.description = tuple((column, *[None] * 6) for column in columns) or None
        if self.row_factory and rows:
            cursor = _describing(tuple(columns)) if self.row_factory is sqlite3.Row else self
            rows = [self.row_factory(cursor, row) for row in rows]
        self._rows = deque(rows)
        return self

    def fetchone(self) -> Any:
        return self._rows.popleft() if self._rows else None

    def fetchmany(self, size: int | None = None) -> list[Any]:
        return list(itertools.islice(self, size or self.arraysize))

    def fetchall(self) -> list[Any]:
        return list(self)

    def close(self) -> None:
        self._rows.clear()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Any:
        if not self._rows:
            raise StopIteration
        return self._rows.popleft()


class Connection:
    """Behaves as sqlite3.connect() does by default: a write opens a transaction, and commit() ends it."""

    Error, DatabaseError = sqlite3.Error, sqlite3.DatabaseError
    IntegrityError, OperationalError = sqlite3.IntegrityError, sqlite3.OperationalError

    def __init__(self) -> None:
        self.isolation_level: str | None = ""
        self.row_factory: Callable[[Any, Any], Any] | None = None
        self.in_transaction = False
        self.total_changes = 0
        self._call = current_call.get()

    def cursor(self) -> Cursor:
        return Cursor(self)

    def execute(self, sql: str, parameters: Any = (), /) -> Cursor:
        return self.cursor().execute(sql, parameters)

    def executemany(self, sql: str, rows: Iterable[Any], /) -> Cursor:
        return self.cursor().executemany(sql, rows)

    def commit(self) -> None:
        if self.in_transaction:
            self.execute("COMMIT")

    def rollback(self) -> None:
        if self.in_transaction:
            self.execute("ROLLBACK")

    close = rollback

    def _send(self, operation: str, sql: str, parameters: Any) -> Any:
        try:
            *result, changes, self.in_transaction = _ask(self._call, operation, sql, parameters, self.isolation_level)
        except (sqlite3.Error, ValueError) as error:
            self.in_transaction = vars(error).pop("in_transaction", self.in_transaction)
            raise
        self.total_changes += changes
        return result

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if error is None:
            self.commit()
        else:
            self.rollback()


def _seconds(duration: float | timedelta) -> float:
    return duration.total_seconds() if isinstance(duration, timedelta) else float(duration)


class Store:
    """A key-value service in the manner of Redis. Each method is one atomic step. Keys and values are text."""

    def __init__(self) -> None:
        self._call = current_call.get()

    def get(self, key: str) -> Any:
        return _ask(self._call, "get", str(key))

    def set(self, key: str, value: object, *, nx: bool = False, ex: float | timedelta | None = None) -> Any:
        return _ask(self._call, "set", str(key), str(value), bool(nx), None if ex is None else _seconds(ex))

    def delete(self, key: str) -> Any:
        return _ask(self._call, "delete", str(key))

    def getdel(self, key: str) -> Any:
        return _ask(self._call, "getdel", str(key))

    def delete_if(self, key: str, value: object) -> Any:
        return _ask(self._call, "delete_if", str(key), str(value))

    def expire(self, key: str, seconds: float | timedelta) -> Any:
        return _ask(self._call, "expire", str(key), _seconds(seconds))


HANDLES: dict[str, Callable[[], object]] = {"db": Connection, "store": Store}
