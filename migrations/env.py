"""Alembic's entry point. `bot.db.migrate` supplies the connection."""

from typing import Any, Literal

from alembic import context

from bot.db.base import EnumText, TypedJson, UtcDateTime
from bot.db.tables import all_tables


def render_item(kind: str, item: Any, _context: object) -> str | Literal[False]:
    # A migration must not import application code, which will change after it is written.
    plain = {UtcDateTime: "sa.DateTime()", TypedJson: "sa.JSON()", EnumText: "sa.Text()"}
    return plain.get(type(item), False) if kind == "type" else False


# Alembic runs this file with a context; a plain import, as by a type checker or a test, has none.
if hasattr(context, "config"):
    context.configure(
        connection=context.config.attributes["connection"],
        target_metadata=all_tables(),
        render_as_batch=True,
        render_item=render_item,
    )
    with context.begin_transaction():
        context.run_migrations()
