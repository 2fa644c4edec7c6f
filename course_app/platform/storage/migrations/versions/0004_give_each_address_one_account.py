"""Give each address one account, never reuse an id, and remember which extensions a roster match moved"""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

NEVER_REUSE_IDS = {"sqlite_autoincrement": True}


def upgrade() -> None:
    op.add_column("users", sa.Column("former_email", sa.String()))
    # Of the accounts that share an address, an instructor's keeps it, else the operator's, else the newest.
    op.execute(
        """
        UPDATE users SET former_email = email, email = email || '.' || id || '.invalid'
        WHERE id IN (
            SELECT id FROM (
                SELECT id, row_number() OVER (
                    PARTITION BY email ORDER BY is_instructor DESC, vouched DESC, id DESC
                ) AS position FROM users
            ) AS ranked WHERE position > 1
        )
        """
    )
    _make_addresses_unique()

    with op.batch_alter_table("extensions") as extensions:
        extensions.add_column(sa.Column("brought_by", sa.Integer()))
        extensions.add_column(sa.Column("brought_due", sa.DateTime()))
        extensions.add_column(sa.Column("due_before_match", sa.DateTime()))

    if _is_sqlite():
        for table in ("tokens", "snapshots", "verdicts", "queue_errors"):
            with op.batch_alter_table(table, recreate="always", table_kwargs=NEVER_REUSE_IDS):
                pass


def _make_addresses_unique() -> None:
    # SQLite remakes the table, and would forget the highest id that it has used if that account was deleted.
    highest = _is_sqlite() and op.get_bind().scalar(sa.text("SELECT seq FROM sqlite_sequence WHERE name = 'users'"))
    with op.batch_alter_table("users", table_kwargs=NEVER_REUSE_IDS) as users:
        users.drop_constraint("uq_users_email_namesake", type_="unique")
        users.drop_column("namesake")
        users.create_unique_constraint(op.f("uq_users_email"), ["email"])
        users.create_index(op.f("ix_users_former_email"), ["former_email"])
    if highest:
        op.execute("DELETE FROM sqlite_sequence WHERE name = 'users'")
        op.execute(sa.text("INSERT INTO sqlite_sequence VALUES ('users', :highest)").bindparams(highest=highest))


def _is_sqlite() -> bool:
    return op.get_bind().dialect.name == "sqlite"
