import random
import sqlite3
import stat
import tarfile
import threading
from contextlib import closing
from dataclasses import replace

import pytest
from sqlalchemy import text

from course_app.accounts.users import sign_up
from course_app.app import create_app
from course_app.operations.backups import BackupError, back_up, restore
from course_app.platform.storage.database import current_engine, db, open_database
from tests.classes import school
from tests.fixtures.rows import every_row, fill_every_table
from tests.fixtures.server import LiveServer
from tests.fixtures.site import PASSWORD, on_both_databases

course_folder = school.course_folder

pytestmark = pytest.mark.usefixtures("app_context")


@pytest.fixture
def file(tmp_path):
    return tmp_path / "site.backup"


@pytest.fixture
def target(request, settings, tmp_path):
    """The settings of another, empty site."""
    on_postgres = getattr(request, "param", None) == "postgresql"
    url = request.getfixturevalue("postgres").new_database() if on_postgres else ""
    return replace(settings, data=tmp_path / "target", database_url=url)


def flipped(data, place):
    return data[:place] + bytes([data[place] ^ 0x40]) + data[place + 1 :]


def rows_at(settings):
    with create_app(settings).app_context():
        return every_row()


@on_both_databases
@pytest.mark.parametrize("target", ["sqlite", "postgresql"], indirect=True)
def test_every_row_moves_between_any_two_databases(in_process, learner, instructor, file, target):
    fill_every_table(learner)
    assert in_process("backup", file).returncode == 0
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert in_process("restore", file, RETRYLAB_DATABASE_URL=target.database_url).returncode == 0
    assert rows_at(target) == every_row()
    with create_app(target).app_context():
        fill_every_table(instructor)  # New rows get new ids.
        assert sign_up("new@example.test", "New", PASSWORD).id > instructor.id


@on_both_databases
def test_a_backup_taken_during_writes_has_no_orphans(app, make_user, file, target):
    writing, done = threading.Event(), threading.Event()

    def write():
        with app.app_context():
            while not done.is_set():
                fill_every_table(make_user())
                writing.set()

    writer = threading.Thread(target=write)
    writer.start()
    try:
        assert writing.wait(60)
        back_up(current_engine(), file)
    finally:
        done.set()
        writer.join()
    restore(file, open_database(target.database_url))
    rows = rows_at(target)
    assert len(rows["submissions"]) == len(rows["verdicts"]) == len(rows["classes"]) > 0


@on_both_databases
def test_restore_refuses_to_overwrite_data(retrylab, learner, token_for, file):
    back_up(current_engine(), file)
    token_for(learner)
    before = every_row()
    run = retrylab("restore", file)
    assert run.returncode == 2
    assert "already holds data" in run.stderr
    assert every_row() == before


def test_a_site_that_was_only_started_counts_as_empty(learner, file, target):
    back_up(current_engine(), file)
    with LiveServer(target, "--workers", "1"):
        pass
    restore(file, open_database(target.database_url))
    assert rows_at(target) == every_row()


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: b"a,b\n" * 99, lambda data: data[: len(data) // 2]])
def test_a_damaged_backup_is_refused(learner, file, target, damage):
    back_up(current_engine(), file)
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(BackupError, match="not a Retry Lab backup, or it is damaged"):
        restore(file, open_database(target.database_url))


def test_a_flipped_bit_anywhere_is_refused_and_changes_nothing(learner, file, target):
    fill_every_table(learner)
    back_up(current_engine(), file)
    whole, before = file.read_bytes(), rows_at(target)
    for place in [*range(68), whole.index(b"Ada Learner"), *random.Random(1).sample(range(72, len(whole)), 50)]:
        file.write_bytes(flipped(whole, place))
        with pytest.raises(BackupError, match="damaged"):
            restore(file, open_database(target.database_url))
    assert rows_at(target) == before


@pytest.mark.parametrize(
    "column", ["code FROM submissions", "body FROM verdicts", "code FROM drafts", "CAST(due AS BLOB) FROM assignments"]
)
def test_damage_in_a_backup_from_before_checksums_is_refused(repository, file, target, column):
    with tarfile.open(repository / "tests/released/site.tar.xz") as archive:
        file.write_bytes(whole := archive.extractfile("backup.db").read())
    with closing(sqlite3.connect(file)) as backup:
        (value,) = backup.execute(f"SELECT {column}").fetchone()
    before = rows_at(target)
    file.write_bytes(flipped(whole, whole.index(value[:20]) + 15))
    with pytest.raises(BackupError, match="damaged"):
        restore(file, open_database(target.database_url))
    assert rows_at(target) == before


@pytest.mark.parametrize("target", ["postgresql"], indirect=True)
def test_a_restore_that_fails_midway_leaves_nothing(learner, file, target, in_process):
    fill_every_table(learner)
    db.execute(text("UPDATE failed_checks SET name = 'a' || char(0)"))  # PostgreSQL cannot store it.
    db.commit()
    back_up(current_engine(), file)
    assert "Could not restore" in in_process("restore", file, RETRYLAB_DATABASE_URL=target.database_url).stderr
    assert rows_at(target)["users"] == []


def test_backup_overwrites_nothing_and_notices_a_wrong_place(in_process, file, target):
    assert "no site in this database" in in_process("backup", file, RETRYLAB_DATABASE_URL=target.database_url).stderr
    assert "There is no folder" in in_process("backup", file / "missing" / "site.backup").stderr
    file.write_text("last week's")
    assert "exists" in in_process("backup", file).stderr
    assert file.read_text() == "last week's"
