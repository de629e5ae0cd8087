"""Bringing a database up to this release's schema."""

from alembic import command
from alembic.config import Config
from sqlalchemy import URL, Connection

from bot.db.database import create_engine


def alembic_config(connection: Connection | None = None) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "migrations:.")
    return config


async def migrate(url: URL) -> None:
    # With foreign keys on, SQLite's copy-and-drop migrations silently delete child rows.
    engine = create_engine(url, foreign_keys=False)
    try:
        async with engine.execution_options(writes=True).begin() as connection:
            await connection.run_sync(lambda sync: command.upgrade(alembic_config(sync), "heads"))
    finally:
        await engine.dispose()
