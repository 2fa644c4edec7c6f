"""Give code a language. All that was stored before is Python."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    for table in ("submissions", "jobs", "drafts", "snapshots"):
        op.add_column(table, sa.Column("language", sa.String(), nullable=False, server_default="python"))
    with op.batch_alter_table("drafts") as batch_op:
        batch_op.drop_constraint("pk_drafts", type_="primary")
        batch_op.create_primary_key("pk_drafts", ["user_id", "exercise", "language"])
    op.add_column("assignments", sa.Column("language", sa.String()))
    op.add_column("live_workers", sa.Column("languages", sa.JSON(), nullable=False, server_default="{}"))
