"""SQL on its way from the learner's code, through the judge, to the process that holds the database, and back."""

from typing import Any

from msgspec import Struct


class Statement(Struct, array_like=True):
    sql: str
    # A list or a dict of SQL values, or with `many` a list of those. A value that SQLite cannot take is [its type].
    parameters: Any
    many: bool
    isolation_level: str | None
    has_unread_rows: bool  # A cursor of the caller's has rows left, so its connection keeps seeing the same data.


class Reset(Struct, tag=True, array_like=True):
    schema: str
    now: float


class Execute(Struct, tag=True, array_like=True):
    connection: int
    statement: Statement
    now: float


class Disconnect(Struct, tag=True, array_like=True):
    connection: int


class Dump(Struct, tag=True, array_like=True):
    pass


class Table(Struct, array_like=True):
    columns: list[str]
    rows: list[tuple[Any, ...]]


class Outcome(Struct, omit_defaults=True):
    table: Table | None = None
    rowcount: int = -1
    lastrowid: int | None = None
    changes: int = 0
    in_transaction: bool = False
    error: str = ""  # the exception's class
    message: str = ""
    code: int = 0
    code_name: str = ""
    busy_timeout: float = 0  # after an error: how long this connection would wait for a lock, in seconds
    tables: dict[str, Table] = {}
