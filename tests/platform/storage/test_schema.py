import shutil
import stat
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text
from sqlalchemy.exc import StatementError

from course_app.accounts.models import User
from course_app.app import create_app
from course_app.platform.storage import schema
from course_app.platform.storage.database import current_engine, db
from course_app.platform.storage.schema import all_tables, known_revisions, migrate
from tests.fixtures.rows import every_row, fill_every_table
from tests.fixtures.site import on_both_databases


@on_both_databases
def test_the_migrations_match_the_models(app_context):
    with current_engine().connect() as connection:
        differences = compare_metadata(MigrationContext.configure(connection), all_tables())
    assert differences == [], "Write a migration: see docs/development.md."


@on_both_databases
def test_processes_that_start_together_on_an_empty_database_all_succeed(retrylab):
    with ThreadPoolExecutor(3) as pool:
        runs = list(pool.map(lambda number: retrylab("user", "add", f"user{number}@example.test"), range(3)))
    assert [(run.returncode, run.stderr) for run in runs] == [(0, "")] * 3


@pytest.fixture
def next_migration(app, tmp_path, monkeypatch):
    """Adds a migration with these lines, which may use `op`."""
    head = known_revisions()[-1]
    monkeypatch.setattr(schema, "MIGRATIONS", shutil.copytree(schema.MIGRATIONS, tmp_path / "migrations"))
    opening = ["from alembic import op", f"revision, down_revision = '9000', {head!r}", "def upgrade():"]
    file = schema.MIGRATIONS / "versions" / "9000_next.py"
    return lambda *lines: file.write_text("\n".join([*opening, *(f"    {line}" for line in lines)]))


def test_a_migration_that_remakes_a_table_keeps_the_rows_that_refer_to_it(app_context, learner, next_migration):
    fill_every_table(learner)
    before = every_row()
    next_migration("with op.batch_alter_table('users', recreate='always'): pass")
    migrate(current_engine())
    assert every_row() == before
    assert db.scalar(text("SELECT version_num FROM alembic_version")) == "9000"
    assert db.scalar(text("PRAGMA foreign_keys")) == 1


@on_both_databases
def test_a_migration_that_fails_changes_nothing(app_context, next_migration):
    next_migration("op.drop_table('site_secrets')", "raise ValueError")
    with pytest.raises(ValueError):
        migrate(current_engine())
    assert every_row()["site_secrets"]


def test_a_database_from_a_newer_version_is_refused(app_context, retrylab):
    db.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    db.commit()
    run = retrylab("user", "add", "ada@example.test")
    assert run.returncode == 2
    assert "written by a newer Retry Lab" in run.stderr


@on_both_databases
def test_a_time_keeps_its_instant_and_must_have_a_zone(app_context, make_user):
    moment = datetime(2027, 11, 7, 1, 30, 0, 5, tzinfo=ZoneInfo("America/New_York"))
    assert db.get(User, make_user(created_at=moment).id).created_at.timestamp() == moment.timestamp()
    with pytest.raises(StatementError, match="needs a time zone"):
        make_user(created_at=datetime(2027, 1, 1))


def test_only_its_owner_can_read_the_database(settings):
    create_app(settings)
    assert stat.S_IMODE((settings.data / "retrylab.db").stat().st_mode) == 0o600


def test_a_command_leaves_all_its_work_in_the_database_file(retrylab, settings):
    assert retrylab("user", "add", "ada@example.test").returncode == 0
    assert [file.name for file in settings.data.glob("retrylab.db*")] == ["retrylab.db"]


def test_sqlite_never_gives_a_deleted_rows_id_to_a_new_row(app_context):
    """A stale page may still name the old id. A migration that remakes a table must ask for AUTOINCREMENT again."""
    statements = dict(db.execute(text("SELECT name, sql FROM sqlite_master WHERE type = 'table'")).all())
    numbered = [name for name, table in all_tables().tables.items() if table.autoincrement_column is not None]
    assert "tokens" in numbered
    assert [name for name in numbered if "AUTOINCREMENT" not in statements[name]] == []
