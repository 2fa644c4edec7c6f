"""The tables of all features, and bringing a database up to date with them."""

from functools import cache
from importlib import import_module
from pathlib import Path

from sqlalchemy import Connection, Engine, MetaData, inspect

from course_app.platform.settings import PACKAGE, BadSetting
from course_app.platform.storage.database import Base

MIGRATIONS = Path(__file__).with_name("migrations")
MIGRATION_LOCK = 0x7265747279  # Any number will do, as long as every process asks for the same one.


@cache
def all_tables() -> MetaData:
    for models in sorted(path for depth in ("*", "*/*") for path in PACKAGE.glob(f"{depth}/*models.py")):
        import_module(".".join(models.relative_to(PACKAGE.parent).with_suffix("").parts))
    return Base.metadata


def run_alembic(connection: Connection, name: str, *arguments: object, **options: object) -> None:
    """Run one of `alembic.command`'s functions. Alembic is slow to import, and most starts have nothing to migrate."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    getattr(command, name)(config, *arguments, **options)


def revision_of(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


def known_revisions() -> list[str]:
    """Oldest first. Revisions are numbered, and each file's name begins with its number."""
    return sorted(file.name.partition("_")[0] for file in MIGRATIONS.glob("versions/[0-9]*.py"))


def migrate(engine: Engine, target: str = "head") -> None:
    """Apply the missing migrations, all or none. Processes that start together take turns."""
    known = known_revisions()
    with engine.connect() as connection:
        revision = revision_of(connection)
    if revision == known[-1]:
        return
    if revision and revision not in known:
        raise BadSetting("The database was written by a newer Retry Lab. Upgrade this one, or restore a backup.")
    import_module("alembic.command")  # This import is slow, so do it before taking the lock.
    with engine.begin() as connection:
        if connection.dialect.name == "sqlite":
            # Alembic alters a SQLite table by dropping and remaking it, and the drop would cascade.
            connection.detach()
            connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
        lock_schema(connection)
        run_alembic(connection, "upgrade", target)


def lock_schema(connection: Connection) -> None:
    """Begin a transaction that may change tables, and that no other such transaction runs beside."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        from course_app.platform.storage.postgresql import lift_time_limits

        lift_time_limits(connection)
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK})")
