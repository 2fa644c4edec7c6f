from sqlalchemy import text

from course_app.platform.storage.database import open_database
from course_app.platform.storage.schema import migrate
from tests.fixtures.site import on_both_databases

OLD_JOB = "INSERT INTO jobs (kind, turn, created_at, attempts) VALUES (:kind, 0, '2026-01-01 00:00:00.000000', 0)"


@on_both_databases
def test_an_upgrade_keeps_submissions_ahead_of_regrades_and_drops_abandoned_runs(settings):
    migrate(engine := open_database(settings.database_url), "0001")
    with engine.begin() as connection:
        connection.execute(text(OLD_JOB), [{"kind": kind} for kind in (2, 1, 0)])

    migrate(engine)

    with engine.connect() as connection:
        assert connection.scalars(text("SELECT kind FROM jobs ORDER BY turn_at, id")).all() == [0, 2]
    engine.dispose()
