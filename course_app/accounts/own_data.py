"""Export and deletion of everything that belongs to a user.

Both follow the foreign keys that cascade from `users`, so a new table is covered as soon as it is declared.
A column's `info` can keep it out of the export (`{"secret": True}`) or rewrite it (`{"export": function}`).
"""

import tempfile
from collections.abc import Iterator
from typing import IO

import msgspec
from blinker import Signal
from sqlalchemy import ColumnElement, Table, delete, or_, select

from course_app.accounts.models import User
from course_app.platform.storage.database import Base, db

# Sent with the user, before their rows go. Other features connect to it to tidy up, or to refuse.
deleting_account = Signal()


def export(user: User) -> IO[bytes]:
    """A JSON object with a list of rows for each table. It goes to a file, since histories add up."""
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    for position, (table, owned) in enumerate(_owned_rows(user).items()):
        file.write(b'%s\n"%s": [' % (b"," if position else b"{", table.name.encode()))
        for number, row in enumerate(_exported(table, owned)):
            file.write((b",\n  " if number else b"\n  ") + msgspec.json.encode(row))
        file.write(b"\n]")
    file.write(b"\n}\n")
    file.seek(0)
    return file


def delete_account(user: User) -> None:
    deleting_account.send(user)
    db.execute(delete(User).where(User.id == user.id))


def _owned_rows(user: User) -> dict[Table, ColumnElement[bool]]:
    owned = {Base.metadata.tables["users"]: User.id == user.id}
    for table in Base.metadata.sorted_tables:
        conditions = [
            key.parent.in_(select(key.column).where(owned[key.column.table]))
            for key in table.foreign_keys
            if key.ondelete == "CASCADE" and key.column.table in owned
        ]
        if conditions:
            owned[table] = or_(*conditions)
    return owned


def _exported(table: Table, owned: ColumnElement[bool]) -> Iterator[dict[str, object]]:
    columns = [column for column in table.columns if not column.info.get("secret")]
    for row in db.execute(select(*columns).where(owned).order_by(*table.primary_key).execution_options(yield_per=50)):
        yield {
            str(column.name): column.info["export"](value) if "export" in column.info else value
            for column, value in zip(columns, row, strict=True)
        }
