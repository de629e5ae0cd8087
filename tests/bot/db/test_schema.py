import asyncio
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text
from sqlalchemy.exc import IntegrityError

from bot.db.tables import all_tables
from bot.settings import Settings


@pytest.mark.storage
async def test_models_and_migrations_agree(app):
    async with app.database.engine.connect() as connection:
        differences = await connection.run_sync(
            lambda c: compare_metadata(MigrationContext.configure(c), all_tables())
        )
    assert differences == []


def test_every_row_belongs_to_a_guild():
    assert [name for name, table in all_tables().tables.items() if "guild_id" not in table.c] == ["guilds"]


async def test_sqlite_is_set_up_to_lose_nothing(app):
    async with app.database.read() as session:
        pragmas = [
            await session.scalar(text(f"PRAGMA {p}")) for p in ("journal_mode", "synchronous", "foreign_keys")
        ]
    assert pragmas == ["wal", 2, 1]


@pytest.mark.storage
async def test_concurrent_writes_are_all_kept(app):
    async def count_up():
        async with app.guild(1).write() as tx:
            await tx.configure(log_channel_id=((await tx.config()).log_channel_id or 0) + 1)

    await asyncio.gather(*(count_up() for _ in range(50)))
    assert (await app.guild(1).config()).log_channel_id == 50


def test_every_setting_is_in_the_example_file():
    lines = (Path(__file__).parents[3] / ".env.example").read_text().splitlines()
    listed = {line.split("=")[0] for line in lines if line.startswith("PUGBOT_")}
    assert listed == {f"PUGBOT_{name.upper()}" for name in Settings.model_fields}


async def test_long_and_streamed_queries_return_every_row_and_keep_their_transaction(app):
    counter = "WITH RECURSIVE n(i) AS (VALUES(1) UNION ALL SELECT i + 1 FROM n LIMIT 30000) SELECT i FROM n"
    numbers = text(f"SELECT * FROM ({counter})")
    async with app.guild(1).write() as tx:
        await tx.configure(log_channel_id=7)
        await tx.session.flush()
        assert len((await tx.session.execute(numbers)).all()) == 30000
        assert sum([len(part) async for part in (await tx.session.stream(numbers)).partitions(999)]) == 30000
    assert (await app.guild(1).config()).log_channel_id == 7


@pytest.mark.storage
async def test_the_database_refuses_states_that_mean_nothing(server):
    await server.open_night(11)
    await server.run("balance")
    for change in (
        "matches SET status = 'paused'",
        "matches SET status = 'finished'",
        "matches SET status = 'finished', winner = 1",
        "matches SET status = 'finished', winner = 3, finished_at = created_at",
        "matches SET status = 'drafting'",
        "matches SET winner = 1, finished_at = created_at",
        "matches SET score_one = 1, score_two = 0",
        "matches SET kind = 'friendly'",
        "matches SET kind = 'series_map'",
        "matches SET kind = 'tournament_leg'",
        "seats SET state = 'injured', reserved = false WHERE team = 1",
        "seats SET team = 3 WHERE team = 1",
        "seats SET team = NULL",
        "seats SET team = 1",
        "seats SET reserved = true",
    ):
        with pytest.raises(IntegrityError, match="ck_"):
            async with server.scope.write() as tx:
                await tx.session.execute(text(f"UPDATE {change}"))
