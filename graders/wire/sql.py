"""The messages between the judge and the process that holds the database."""

from typing import Any

from msgspec import Struct

from graders.wire.messages import Packed


class Reset(Struct, tag=True):
    schema: str
    now: float


class Execute(Struct, tag=True):
    connection: int
    sql: str
    parameters: Packed
    many: bool
    isolation_level: str | None
    now: float


class Disconnect(Struct, tag=True):
    connection: int


class Dump(Struct, tag=True):
    pass


class Table(Struct):
    columns: list[str]
    rows: list[tuple[Any, ...]]


class Outcome(Struct):
    table: Table | None = None
    rowcount: int = -1
    lastrowid: int | None = None
    changes: int = 0
    in_transaction: bool = False
    error: str = ""  # the exception's class
    message: str = ""
    code: int = 0
    code_name: str = ""
    tables: dict[str, Table] = {}
