"""A backup is a SQLite file with the site's tables, whichever database it came from or goes to."""

import shutil
import sqlite3
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, Engine, MetaData, Table, func, select
from sqlalchemy.exc import DatabaseError, NoSuchTableError

from course_app.operations.checksums import add_checksum, has_checksum, matches_checksum
from course_app.platform.settings import sqlite_url
from course_app.platform.storage.database import open_database
from course_app.platform.storage.schema import all_tables, known_revisions, lock_schema, migrate, revision_of

ROWS_AT_A_TIME = 500
# A server fills these tables as it starts, so rows in them do not mean that anyone has used the site.
HOUSEKEEPING = {"site_secrets", "served_course", "tokens", "form_receipts"}


class BackupError(Exception):
    """Nothing was changed. The message says why."""


def back_up(site: Engine, file: Path) -> None:
    """Save the site as it was at one instant, without holding up its writers. The file appears only when whole."""
    if file.exists() and file.stat().st_size:
        raise BackupError(f"{file} exists. Choose another name, or remove it first.")
    if not file.parent.is_dir():
        raise BackupError(f"There is no folder {file.parent}. Create it, or choose another.")
    with site.connect() as source, tempfile.TemporaryDirectory(dir=file.parent) as scratch:
        if source.dialect.name == "postgresql":
            source.execution_options(isolation_level="REPEATABLE READ")
        revision = revision_of(source)
        if revision is None:
            raise BackupError("There is no site in this database. Check RETRYLAB_DATA and RETRYLAB_DATABASE_URL.")
        unfinished = Path(scratch, "backup.db")
        with _sqlite(unfinished) as copy:
            if source.dialect.name == "sqlite":
                source.exec_driver_sql("VACUUM INTO ?", (str(unfinished),))
            else:
                migrate(copy, revision)
                with copy.begin() as target:
                    _copy_rows(source, target)
        add_checksum(unfinished)
        unfinished.replace(file)


def restore(file: Path, site: Engine) -> None:
    """Load all of a backup, or none of it, into a database that holds nobody's data."""
    with tempfile.TemporaryDirectory() as scratch, _sqlite(shutil.copyfile(file, Path(scratch, "copy.db"))) as copy:
        if not _upgrade_if_intact(file, copy):
            raise BackupError(f"{file} is not a Retry Lab backup, or it is damaged.")
        migrate(site)
        with copy.connect() as source, site.begin() as target:
            lock_schema(target)
            _clear_housekeeping(target)
            _copy_rows(source, target)


@contextmanager
def _sqlite(file: Path) -> Iterator[Engine]:
    engine = open_database(sqlite_url(file))
    try:
        yield engine
    finally:
        engine.dispose()  # Folds the write-ahead log into the file.


def _upgrade_if_intact(file: Path, copy: Engine) -> bool:
    """Migrate the copy. Backups of version 0.1.0 have no checksum, so every value in them is read instead."""
    if has_checksum(file):
        if intact := matches_checksum(file):
            migrate(copy)
        return intact
    try:
        with copy.connect() as connection:
            if not _is_sound(connection):
                return False
        migrate(copy)
        _read_every_value(copy)
    except (DatabaseError, NoSuchTableError, zlib.error, ValueError, TypeError, LookupError) as error:
        if getattr(getattr(error, "orig", None), "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
            raise  # The fault is in the temporary folder, not in the backup.
        return False
    return True


def _is_sound(connection: Connection) -> bool:
    return (
        connection.exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"
        and connection.exec_driver_sql("PRAGMA foreign_key_check").first() is None
        and revision_of(connection) in known_revisions()
    )


def _read_every_value(copy: Engine) -> None:
    """Through the models, which parse every date and unpack all code and verdicts. Packed text has its own checksum."""
    with copy.connect() as connection:
        for table in all_tables().sorted_tables:
            for _ in connection.execute(table.select()):
                pass


def _clear_housekeeping(target: Connection) -> None:
    for table in _tables(target).values():
        if table.name in HOUSEKEEPING:
            target.execute(table.delete())
        elif target.execute(table.select().limit(1)).first():
            raise BackupError(
                f"The database already holds data (in {table.name}), which a restore never overwrites. "
                "Point RETRYLAB_DATA or RETRYLAB_DATABASE_URL at an empty one."
            )


def _copy_rows(source: Connection, target: Connection) -> None:
    originals = _tables(source)
    for name, table in _tables(target).items():
        query = originals[name].select().order_by(*originals[name].primary_key)
        for rows in source.execute(query.execution_options(yield_per=ROWS_AT_A_TIME)).mappings().partitions():
            target.execute(table.insert(), [dict(row) for row in rows])
        if target.dialect.name == "postgresql" and (key := table.autoincrement_column) is not None:
            # Rows that bring their own ids do not advance the sequence.
            target.execute(select(func.setval(func.pg_get_serial_sequence(name, key.name), func.max(key))))


def _tables(connection: Connection) -> dict[str, Table]:
    """Parents first. Read from the database, not the models, so that compressed columns are copied as they are."""
    metadata = MetaData()
    metadata.reflect(connection)
    return {table.name: table for table in metadata.sorted_tables if table.name != "alembic_version"}
