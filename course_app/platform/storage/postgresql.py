"""Connections to PostgreSQL, directly or through PgBouncer, that never wait long for a server that has gone silent.

PgBouncer may give each transaction another server connection. So nothing here outlives a transaction: no session
setting, no start-up option and no prepared statement.
"""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

import psycopg
from psycopg.abc import PQGen
from psycopg.pq import TransactionStatus
from sqlalchemy import URL, Connection, Engine, create_engine, event
from sqlalchemy.exc import InvalidatePoolError

T = TypeVar("T")

# Of each process. docs/deployment.md adds these up, and PostgreSQL allows 100 by default.
MAX_CONNECTIONS = 7
CONNECT_SECONDS = 3
PING_SECONDS = 2
STATEMENT_SECONDS = 10  # Longer than the wait for a lock, which the server ends by itself.
OUTAGE_WAIT_SECONDS = 0.2

# A timeout that the operator has set, in the URL or on the server, stays in force.
_LIMIT_LOCK_WAITS = "SELECT set_config('lock_timeout', '{}s', true) WHERE current_setting('lock_timeout') = '0'"


class TimedConnection(psycopg.Connection[Any]):
    """Closes itself if an answer is overdue. A paused server keeps its sockets open, and enforces no timeout."""

    answer_seconds: float | None = STATEMENT_SECONDS

    def wait(self, gen: PQGen[T], interval: float = 0.1, timeout: float | None = None) -> T:
        try:
            return super().wait(gen, interval, timeout or self.answer_seconds)
        except psycopg.OperationalError:
            if self.pgconn.transaction_status == TransactionStatus.ACTIVE:
                self.close()
            raise

    def ping(self) -> None:
        self.autocommit, self.answer_seconds = True, PING_SECONDS
        self.execute("SELECT 1")
        self.autocommit, self.answer_seconds = False, STATEMENT_SECONDS


class Breaker:
    """After a failure to connect, one thread at a time tries again. The others fail, and so stay free to answer."""

    def __init__(self) -> None:
        self._last_failure: str | None = None
        self._trying = threading.Lock()

    def call(self, connect: Callable[[], T]) -> T:
        if self._last_failure is None:
            return self._note_outcome(connect)
        if not self._trying.acquire(timeout=OUTAGE_WAIT_SECONDS):
            raise psycopg.OperationalError(self._last_failure)
        try:
            return self._note_outcome(connect)
        finally:
            self._trying.release()

    def _note_outcome(self, connect: Callable[[], T]) -> T:
        try:
            connection = connect()
        except psycopg.OperationalError as error:
            self._last_failure = str(error)
            raise
        self._last_failure = None
        return connection


def open_postgresql(address: URL, *, lock_seconds: int, durable: bool, **options: Any) -> Engine:
    address = address.set(
        drivername="postgresql+psycopg", query={"connect_timeout": str(CONNECT_SECONDS), **address.query}
    )
    engine = create_engine(address, pool_size=MAX_CONNECTIONS, max_overflow=0, **options)
    breaker = Breaker()
    settings = _LIMIT_LOCK_WAITS.format(lock_seconds) + ("" if durable else "; SET LOCAL synchronous_commit = off")

    @event.listens_for(engine, "do_connect")
    def connect(_dialect: object, _record: object, _arguments: object, parameters: dict[str, Any]) -> TimedConnection:
        return breaker.call(lambda: _connect(parameters))

    @event.listens_for(engine, "checkout")
    def replace_if_dead(connection: TimedConnection, _record: object, _proxy: object) -> None:
        try:
            connection.ping()
        except psycopg.OperationalError as error:
            raise InvalidatePoolError from error

    @event.listens_for(engine, "begin")
    def configure(connection: Connection) -> None:
        connection.exec_driver_sql(settings)

    return engine


def lift_time_limits(connection: Connection) -> None:
    """For a migration or a restore, which takes as long as the site is large."""
    driver: Any = connection.connection.driver_connection
    driver.answer_seconds = None  # Until the next checkout's ping.
    connection.exec_driver_sql("SET LOCAL lock_timeout = 0")


def _connect(parameters: dict[str, Any]) -> TimedConnection:
    connection = TimedConnection.connect(**parameters, prepare_threshold=None)
    connection.ping()  # PgBouncer accepts a connection even while the server behind it is down.
    return connection
