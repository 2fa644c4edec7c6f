"""Keep the replies to forms, so that a form which is sent twice takes effect once"""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "form_receipts",
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("encrypted_reply", sa.String(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name=op.f("pk_form_receipts")),
    )
    op.create_index(op.f("ix_form_receipts_expires_at"), "form_receipts", ["expires_at"])
