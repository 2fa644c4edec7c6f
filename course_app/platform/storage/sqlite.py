"""Connections to a SQLite file, which several processes share."""

import sqlite3
import time
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Engine, create_engine, event

from course_app.platform.settings import BadSetting


def open_sqlite(address: URL, *, lock_seconds: int, durable: bool, **options: Any) -> Engine:
    _create_private_file(Path(address.database or ""))
    engine = create_engine(address, connect_args={"timeout": lock_seconds}, pool_size=8, max_overflow=-1, **options)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _record: object) -> None:
        _use_write_ahead_log(connection, lock_seconds)
        connection.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
        connection.execute("PRAGMA foreign_keys = ON")

    return engine


def _create_private_file(file: Path) -> None:
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not file.exists():
            file.touch(mode=0o600)
    except OSError as error:
        raise BadSetting(f"Cannot keep a database at {file}: {error.strerror}. Set RETRYLAB_DATA.") from error


def _use_write_ahead_log(connection: sqlite3.Connection, seconds: int) -> None:
    """When two processes switch a new file at the same moment, SQLite refuses one of them without waiting."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
