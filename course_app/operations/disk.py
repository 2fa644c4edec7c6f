"""Whether the database has room to grow, found out by writing a scratch file on its disk."""

import os
import tempfile
from pathlib import Path

from sqlalchemy import text
from sqlalchemy.exc import OperationalError

from course_app.platform.storage.database import current_engine, db

SCRATCH_BYTES = 256 * 1024  # A submission and its verdict, at their largest.
BYTES_PER_SERIES_ROW = 14


def has_room() -> bool:
    engine = current_engine()
    if engine.dialect.name == "sqlite":
        return _has_room_beside(Path(engine.url.database or ""))
    return _postgresql_has_room()


def _has_room_beside(database: Path) -> bool:
    try:
        size = max(file.stat().st_size for file in (database, Path(f"{database}-wal")) if file.exists())
        with tempfile.TemporaryFile(dir=database.parent) as scratch:
            scratch.seek(size)  # So that a limit on the size of a file shows too. The gap takes no space.
            scratch.write(os.urandom(SCRATCH_BYTES))
    except OSError:
        return False
    return True


def _postgresql_has_room() -> bool:
    """A series that does not fit in `work_mem` goes to a temporary file, which leaves no dead rows and no log."""
    db.execute(text("SET LOCAL work_mem = '64kB'"))
    try:
        db.execute(text(f"SELECT count(*) FROM generate_series(1, {SCRATCH_BYTES // BYTES_PER_SERIES_ROW})"))
    except OperationalError as error:
        if error.connection_invalidated:
            raise
        return False
    # Hosted databases turn read-only when their disk is nearly full.
    return bool(db.scalar(text("SHOW transaction_read_only")) == "off")
