"""Write the next migration from what changed in the tables: `python -m migrations ID "What it does"`."""

import asyncio
import sys
import tempfile

from alembic import command

from bot.db.database import create_engine, parse_url
from bot.db.migrate import alembic_config, migrate


async def write_revision(revision: str, message: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        url = parse_url(f"sqlite:///{folder}/scratch.db")
        await migrate(url)
        engine = create_engine(url)
        async with engine.connect() as connection:
            await connection.run_sync(
                lambda sync: command.revision(
                    alembic_config(sync), message, autogenerate=True, rev_id=revision
                )
            )
        await engine.dispose()


if __name__ == "__main__":
    asyncio.run(write_revision(*sys.argv[1:]))
