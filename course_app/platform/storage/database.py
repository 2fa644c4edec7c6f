"""Connections to SQLite or PostgreSQL, and the session that a request or a command works in."""

import sqlite3
import time
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, ClassVar, cast

from flask import Flask, current_app, g
from sqlalchemy import DateTime, Dialect, Engine, MetaData, TypeDecorator, create_engine, event, make_url
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import DeclarativeBase, Session
from werkzeug.local import LocalProxy

from course_app.platform.settings import BadSetting

# How long a statement waits for a lock or a connection before the request is answered with 503.
PATIENCE_SECONDS = 5


def utc_now() -> datetime:
    return datetime.now(UTC)


class UtcDateTime(TypeDecorator[datetime]):
    """Aware datetimes, stored in UTC. SQLite has no zones, so both databases keep them without one."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        if value is None:
            return None
        if value.tzinfo is None:
            raise ValueError("A stored datetime needs a time zone.")
        return value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Base(DeclarativeBase):
    type_annotation_map: ClassVar[dict[Any, Any]] = {datetime: UtcDateTime}
    # A later migration can only change a constraint that has a name.
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )


def open_database(url: str) -> Engine:
    """An engine for the URL. Nothing connects until it is used."""
    address = make_url(url)
    # Parameters hold learners' code and password hashes, which must stay out of error messages and logs.
    shared: dict[str, Any] = {"hide_parameters": True, "pool_size": 8, "pool_timeout": PATIENCE_SECONDS}
    if address.get_backend_name() != "sqlite":
        return create_engine(
            address.set(drivername="postgresql+psycopg"),
            connect_args={"connect_timeout": PATIENCE_SECONDS, "options": f"-c lock_timeout={PATIENCE_SECONDS}s"},
            pool_pre_ping=True,
            **shared,
        )
    file = Path(address.database or "")
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not file.exists():
            file.touch(mode=0o600)
    except OSError as error:
        raise BadSetting(f"Cannot keep a database at {file}: {error.strerror}. Set RETRYLAB_DATA.") from error
    engine = create_engine(address, connect_args={"timeout": PATIENCE_SECONDS}, max_overflow=-1, **shared)
    event.listen(engine, "connect", _configure_sqlite)
    return engine


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    _use_write_ahead_log(connection)
    connection.execute("PRAGMA synchronous = FULL")  # An acknowledged submission survives a power cut.
    connection.execute("PRAGMA foreign_keys = ON")


def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    """Of two processes that switch a new file at the same moment, SQLite refuses one at once, despite its timeout."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def attach_database(app: Flask, engine: Engine) -> None:
    """Give each of the app's contexts its own `db`. What a context has not committed is rolled back."""
    app.extensions["engine"] = engine

    @app.teardown_appcontext
    def close_session(_error: BaseException | None) -> None:
        if session := g.pop("db", None):
            # The reply is made by now, and a connection that is lost has nothing left to roll back.
            with suppress(OperationalError):
                session.close()


def current_engine() -> Engine:
    engine: Engine = current_app.extensions["engine"]
    return engine


def _current_session() -> Session:
    if "db" not in g:
        g.db = Session(current_engine(), expire_on_commit=False)
    return cast(Session, g.db)


db = cast(Session, LocalProxy(_current_session))
