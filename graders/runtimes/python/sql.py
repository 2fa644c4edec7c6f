"""The second confined process: a real SQLite database, out of reach of the learner's Python.

It opens its connections and unlinks the file before it is locked down, and can then open nothing at all.
"""

import random
import sqlite3
import tempfile
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NoReturn

from msgspec import msgpack

from graders.model.text import encodable
from graders.runtimes.python.simulator.link import receive, send
from graders.wire.limits import DATABASE_BYTES, DATABASE_CONNECTIONS, DATABASE_ROWS, RESULT_BYTES
from graders.wire.messages import frame
from graders.wire.sql import Disconnect, Dump, Execute, Outcome, Reset, Table
from graders.wire.values import unpack

PAGE_BYTES = 1024
DATE_FUNCTIONS = ("date", "time", "datetime", "julianday", "unixepoch", "strftime")
# Settings and temporary objects would outlive a caller, since connections are used again.
FORBIDDEN = (sqlite3.SQLITE_ATTACH, sqlite3.SQLITE_DETACH, sqlite3.SQLITE_PRAGMA, sqlite3.SQLITE_CREATE_VTABLE)


def _authorize(action: int, first: str | None, second: str | None, database: str | None, trigger: str | None) -> int:
    loads_code = action == sqlite3.SQLITE_FUNCTION and second in ("load_extension", "fts3_tokenizer")
    # Renaming a table reads and updates the list of temporary ones, which is empty.
    temporary = database == "temp" and action not in (sqlite3.SQLITE_READ, sqlite3.SQLITE_UPDATE)
    return sqlite3.SQLITE_DENY if action in FORBIDDEN or temporary or loads_code else sqlite3.SQLITE_OK


def _table(cursor: sqlite3.Cursor) -> Table:
    rows, size = list[tuple[Any, ...]](), 0
    for row in cursor:
        rows.append(row)
        size += sum(len(cell) if isinstance(cell, str | bytes) else 20 for cell in row)
        if len(rows) > DATABASE_ROWS or size > RESULT_BYTES // 2:
            cursor.close()
            raise sqlite3.DataError(f"more than {DATABASE_ROWS:,} rows or {RESULT_BYTES // 2048} KiB, the limit here")
    return Table([column[0] for column in cursor.description or ()], rows)


class Database:
    def __init__(self) -> None:
        self.now = 0.0
        self.chance = random.Random(0)
        self.calendar = sqlite3.connect(":memory:")
        self.fresh: set[int] = set()  # connections that have changed nothing since their caller began
        self.in_use: set[int] = set()
        self.initial = lru_cache(self._build)
        with tempfile.TemporaryDirectory() as folder:
            self.own, *self.connections = [self._connect(Path(folder, "db")) for _ in range(DATABASE_CONNECTIONS + 1)]
        for connection in self.connections:
            connection.set_authorizer(_authorize)

    def serve(self, channel: int) -> NoReturn:
        decode = msgpack.Decoder(Reset | Execute | Disconnect | Dump).decode
        while True:
            order = decode(receive(channel))
            try:
                outcome = self._carry_out(order)
            except Exception as error:
                outcome = Outcome(error=type(error).__name__, message=encodable(str(error)))
                outcome.code, outcome.code_name = (
                    getattr(error, "sqlite_errorcode", 0),
                    getattr(error, "sqlite_errorname", ""),
                )
            if isinstance(order, Execute):
                outcome.in_transaction = self.connections[order.connection].in_transaction
            send(channel, frame(outcome))

    def _carry_out(self, order: Reset | Execute | Disconnect | Dump) -> Outcome:
        match order:
            case Execute():
                return self._execute(order)
            case Disconnect():
                self.connections[order.connection].rollback()
                self.fresh.add(order.connection)
                self.in_use.discard(order.connection)
                return Outcome()
            case Reset():
                for number in range(DATABASE_CONNECTIONS):
                    self._carry_out(Disconnect(number))
                self.now = order.now
                self.chance.seed(0)
                self.initial(order.schema).backup(self.own)
        names = self.own.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite_%'")
        select = {name: 'SELECT * FROM "{}"'.format(name.replace('"', '""')) for (name,) in names.fetchall()}
        return Outcome(tables={name: _table(self.own.execute(sql)) for name, sql in select.items()})

    def _execute(self, order: Execute) -> Outcome:
        connection, self.now = self.connections[order.connection], order.now
        if order.connection not in self.in_use:
            self.in_use.add(order.connection)
            connection.execute("SELECT 1 FROM sqlite_master").fetchall()  # drops the schema that the last caller knew
        if connection.isolation_level != order.isolation_level:
            connection.isolation_level = order.isolation_level  # type: ignore[assignment]
        before = connection.total_changes
        cursor = (connection.executemany if order.many else connection.execute)(order.sql, unpack(order.parameters))
        table = _table(cursor)
        if changes := connection.total_changes - before:
            self.fresh.discard(order.connection)
        return Outcome(table, cursor.rowcount, 0 if order.connection in self.fresh else cursor.lastrowid, changes)

    def _build(self, schema: str) -> sqlite3.Connection:
        connection = self._connect(":memory:")
        connection.executescript(schema)
        connection.commit()
        return connection

    def _connect(self, path: Path | str) -> sqlite3.Connection:
        connection = sqlite3.connect(path, timeout=0)
        connection.executescript(
            f"""PRAGMA page_size = {PAGE_BYTES}; PRAGMA max_page_count = {DATABASE_BYTES // PAGE_BYTES};
            PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL; PRAGMA temp_store = MEMORY; PRAGMA foreign_keys = ON;
            SELECT * FROM sqlite_master;"""
        )
        connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, RESULT_BYTES)
        connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
        # Time and chance are ours in SQL too.
        for name in DATE_FUNCTIONS:
            connection.create_function(name, -1, partial(self._date, name), deterministic=True)
        for keyword, name in {"current_timestamp": "datetime", "current_date": "date", "current_time": "time"}.items():
            connection.create_function(keyword, 0, partial(self._date, name))
        connection.create_function("random", 0, lambda: self.chance.getrandbits(64) - 2**63)
        connection.create_function("randomblob", 1, lambda size: self.chance.randbytes(min(max(size, 1), RESULT_BYTES)))
        return connection

    def _date(self, function: str, *given: Any) -> Any:
        arguments, moment = list(given), 1 if function == "strftime" else 0
        if len(arguments) <= moment or str(arguments[moment]).lower() == "now":
            arguments[moment : moment + 1] = [self.now, "unixepoch"]
        elif str(arguments[moment]).lower() in ("subsec", "subsecond"):
            arguments[moment:moment] = [self.now, "unixepoch"]
        return self.calendar.execute(f"SELECT {function}({', '.join('?' * len(arguments))})", arguments).fetchone()[0]
