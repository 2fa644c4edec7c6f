"""The base class of tables, the database, and the session that a request or a command works in."""

from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, ClassVar, cast

from flask import Flask, current_app, g
from sqlalchemy import DateTime, Dialect, Engine, MetaData, TypeDecorator, make_url
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import DeclarativeBase, Session
from werkzeug.local import LocalProxy

from course_app.platform.storage.sqlite import open_sqlite

# How long a statement waits for a lock or a connection before the request is answered with 503.
LOCK_WAIT_SECONDS = 5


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
        return value and datetime.combine(value, value.time(), UTC)  # Several times quicker than `replace`.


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


def open_database(url: str, *, durable: bool = True) -> Engine:
    """An engine for the URL. Nothing connects until it is used. A durable commit survives a power cut."""
    address = make_url(url)
    options: dict[str, Any] = {
        "lock_seconds": LOCK_WAIT_SECONDS,
        "pool_timeout": LOCK_WAIT_SECONDS,
        "hide_parameters": True,  # They hold learners' code and password hashes, which must stay out of logs.
    }
    if address.get_backend_name() == "sqlite":
        return open_sqlite(address, durable=durable, **options)
    from course_app.platform.storage.postgresql import open_postgresql  # Its driver is an optional dependency.

    return open_postgresql(address, durable=durable, **options)


def attach_database(app: Flask, engine: Engine) -> None:
    """Give each of the app's contexts its own `db`. What a context has not committed is rolled back."""
    app.extensions["engine"] = engine

    @app.teardown_appcontext
    def close_session(_error: BaseException | None) -> None:
        if session := g.pop("db", None):
            # The reply is already made. If the connection is lost, the server rolls back by itself.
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
