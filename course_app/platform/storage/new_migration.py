"""`python -m course_app.platform.storage.new_migration "What changes"` writes the next migration."""

import sys

from sqlalchemy import create_engine

from course_app.platform.storage.schema import known_revisions, run_alembic


def write_migration(message: str) -> None:
    with create_engine("sqlite://").begin() as connection:
        run_alembic(connection, "upgrade", "head")
        run_alembic(connection, "revision", message, autogenerate=True, rev_id=f"{len(known_revisions()) + 1:04}")


if __name__ == "__main__":
    write_migration(sys.argv[1])
