"""Export and deletion of everything that belongs to a user.

Both follow the foreign keys that cascade from `users`, so a new table is covered as soon as it is declared.
A column's `info` can keep it out of the export (`{"secret": True}`), rewrite it (`{"export": function}`), or put it
beside every id that refers to its row (`{"exported_as": "class_name"}`).
"""

import tempfile
from collections.abc import Iterator
from typing import IO

import msgspec
from blinker import Signal
from sqlalchemy import ColumnElement, Label, Table, delete, exists, or_, select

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


def holds_work(user: User) -> bool:
    """Whether anything but logins and tokens belongs to the user."""
    owned = (rows for table, rows in _owned_rows(user).items() if table.name not in ("users", "tokens"))
    return any(db.scalar(select(exists().where(rows))) for rows in owned)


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
    query = select(*columns, *_names_beside_ids(table)).where(owned).order_by(*table.primary_key)
    rewrites = {column.name: column.info["export"] for column in columns if "export" in column.info}
    for row in db.execute(query.execution_options(yield_per=50)).mappings():
        yield {str(name): rewrites[name](value) if name in rewrites else value for name, value in row.items()}


def _names_beside_ids(table: Table) -> list[Label[object]]:
    return [
        select(column).where(key.column == key.parent).scalar_subquery().label(column.info["exported_as"])
        for key in table.foreign_keys
        for column in key.column.table.columns
        if "exported_as" in column.info
    ]
