"""Share workers by CPU time, and record which are alive."""

from datetime import datetime

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

RUN, REGRADE = 1, 2


def upgrade() -> None:
    op.create_table(
        "cpu_debts",
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("repaid_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("fk_cpu_debts_user_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("user_id", name=op.f("pk_cpu_debts")),
    )
    op.create_table(
        "live_workers",
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("course_version", sa.String(), nullable=False),
        sa.Column("lease_until", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_live_workers")),
    )

    op.add_column("jobs", sa.Column("turn_at", sa.DateTime()))
    op.add_column("jobs", sa.Column("is_slow", sa.Boolean()))
    op.add_column("jobs", sa.Column("first_failure", sa.LargeBinary()))
    jobs = sa.table("jobs", *map(sa.column, ["kind", "created_at", "is_slow"]), sa.column("turn_at", sa.DateTime()))
    # A run is not part of anyone's record, and the request that waited for it ended with the old server.
    op.execute(jobs.delete().where(jobs.c.kind == RUN))
    op.execute(jobs.update().values(turn_at=jobs.c.created_at, is_slow=sa.false()))
    op.execute(jobs.update().where(jobs.c.kind == REGRADE).values(turn_at=datetime(9999, 1, 1)))
    op.drop_index("ix_jobs_order", "jobs")
    with op.batch_alter_table("jobs", table_kwargs={"sqlite_autoincrement": True}) as batch_op:
        batch_op.drop_column("turn")
        batch_op.alter_column("turn_at", nullable=False)
        batch_op.alter_column("is_slow", nullable=False)
    op.create_index("ix_jobs_order", "jobs", ["turn_at", "id"])
