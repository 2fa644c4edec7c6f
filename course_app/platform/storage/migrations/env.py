"""Alembic runs this file on the connection that `schema.run_alembic` was given."""

from typing import Literal

from alembic import context
from sqlalchemy import TypeDecorator

from course_app.platform.storage.schema import all_tables


def render_item(kind: str, item: object, _context: object) -> str | Literal[False]:
    """Write plain column types into migrations, so that they still run after the app's own types have changed."""
    return f"sa.{item.impl!r}" if kind == "type" and isinstance(item, TypeDecorator) else False


context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=all_tables(),
    render_as_batch=True,
    render_item=render_item,
)
with context.begin_transaction():
    context.run_migrations()
