"""Prepares the learner's SQL and its parameters for the way to the database, as sqlite3 would prepare them."""

import sqlite3
from collections.abc import Iterator, Mapping
from typing import Any


def _sql_value(given: object) -> object:
    match value := sqlite3.adapt(given, sqlite3.PrepareProtocol, given):
        case str():
            return str.encode(value).decode()
        case int() if not -(2**63) <= value < 2**63:
            raise OverflowError("Python int too large to convert to SQLite INTEGER")
        case int():
            return int(value)
        case float():
            return float(value)
        case bytes() | bytearray() | memoryview():
            return bytes(value)
    return None if value is None else [type(value).__name__]


def sql_values(parameters: Any) -> object:
    if isinstance(parameters, Mapping):
        return {_sql_value(name): _sql_value(value) for name, value in parameters.items() if isinstance(name, str)}
    if not hasattr(parameters, "__getitem__"):
        raise sqlite3.ProgrammingError("parameters are of unsupported type")
    return [_sql_value(value) for value in parameters]


def split_script(script: str) -> Iterator[str]:
    """A semicolon in a string, a comment or a trigger's body ends no statement."""
    statement = ""
    for piece in script.split(";"):
        statement += f"{piece};"
        if sqlite3.complete_statement(statement):
            if statement[:-1].strip():
                yield statement
            statement = ""
    if statement:
        yield statement[:-1]
