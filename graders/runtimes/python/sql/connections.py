"""A connection to SQLite within the limits, on the simulation's time and chance."""

import random
import sqlite3
from functools import partial
from pathlib import Path
from typing import Any

from graders.wire.limits import DATABASE_BYTES, DATABASE_ROWS, RESULT_BYTES
from graders.wire.sql import Table

PAGE_BYTES = 1024
NUMBER_BYTES = 20  # what a number or a NULL counts toward the size of a result
DATE_FUNCTIONS = ("date", "time", "datetime", "julianday", "unixepoch", "strftime")
DATE_KEYWORDS = {"current_timestamp": "datetime", "current_date": "date", "current_time": "time"}


class Functions:
    """Replaces the SQL functions that read the real clock or draw real random numbers."""

    def __init__(self) -> None:
        self.now = 0.0
        self.chance = random.Random(0)
        self.unmodified = sqlite3.connect(":memory:")

    def restart(self, now: float) -> None:
        self.now = now
        self.chance.seed(0)

    def add_to(self, connection: sqlite3.Connection) -> None:
        for name in DATE_FUNCTIONS:
            connection.create_function(name, -1, partial(self._date, name), deterministic=True)
        for keyword, name in DATE_KEYWORDS.items():
            connection.create_function(keyword, 0, partial(self._date, name))
        connection.create_function("random", 0, lambda: self.chance.getrandbits(64) - 2**63)
        connection.create_function("randomblob", 1, lambda size: self.chance.randbytes(min(max(size, 1), RESULT_BYTES)))

    def _date(self, function: str, *given: Any) -> Any:
        arguments, moment = list(given), 1 if function == "strftime" else 0
        if len(arguments) <= moment or str(arguments[moment]).lower() == "now":
            arguments[moment : moment + 1] = [self.now, "unixepoch"]
        elif str(arguments[moment]).lower() in ("subsec", "subsecond"):
            arguments[moment:moment] = [self.now, "unixepoch"]
        query = f"SELECT {function}({', '.join('?' * len(arguments))})"
        return self.unmodified.execute(query, arguments).fetchone()[0]


def connect(path: Path | str, functions: Functions) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=0)  # The judge waits for locks, in virtual time.
    connection.executescript(
        f"""PRAGMA page_size = {PAGE_BYTES}; PRAGMA max_page_count = {DATABASE_BYTES // PAGE_BYTES};
        PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL; PRAGMA temp_store = MEMORY;
        SELECT * FROM sqlite_master;"""
    )
    connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, RESULT_BYTES)
    connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
    functions.add_to(connection)
    return connection


def read_table(cursor: sqlite3.Cursor) -> Table:
    rows, size = list[tuple[Any, ...]](), 0
    for row in cursor:
        rows.append(row)
        size += sum([len(cell) if type(cell) in (str, bytes) else NUMBER_BYTES for cell in row])
        if len(rows) > DATABASE_ROWS or size > RESULT_BYTES // 2:
            cursor.close()
            raise sqlite3.DataError(f"more than {DATABASE_ROWS:,} rows or {RESULT_BYTES // 2048} KiB, the limit here")
    return Table([column[0] for column in cursor.description or ()], rows)
