import asyncio
import logging
import shutil
from operator import attrgetter

import pytest
import simcord
from hypothesis import settings
from sqlalchemy import select

from bot.app import App
from bot.db.database import parse_url
from bot.db.migrate import migrate
from bot.guilds.scope import Tx
from bot.settings import Settings
from cogs.client import create_bot
from tests.support.postgres import POSTGRES, scratch_database
from tests.support.server import Server

# simcord waits in real time for any timer due within this, so it must stay below the shortest one.
SETTLE_SECONDS = 25

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_settings(monkeypatch, tmp_path):
    """Keep a developer's own token, database and key out of the tests."""
    for name in Settings.model_fields:
        monkeypatch.delenv(f"PUGBOT_{name.upper()}", raising=False)
    monkeypatch.setitem(Settings.model_config, "env_file", None)
    monkeypatch.setenv("PUGBOT_DATABASE_URL", f"sqlite:///{tmp_path}/default.db")


@pytest.fixture(autouse=True)
def logged_errors():
    """The bot logs what it doesn't expect, and carries on. That fails a test, unless it clears this list."""
    records = []
    handler = logging.Handler(logging.ERROR)
    handler.emit = records.append
    handler.addFilter(lambda record: not _is_cancelled_in_the_pool(record))
    logging.getLogger().addHandler(handler)
    yield records
    logging.getLogger().removeHandler(handler)
    assert not records, "\n".join(logging.Formatter().format(record) for record in records)


def _is_cancelled_in_the_pool(record):
    """simcord cancels whatever is running when a test ends, which may be returning a connection."""
    cancelled = record.exc_info and record.exc_info[0] is asyncio.CancelledError
    return cancelled and record.name.startswith("sqlalchemy.pool")


@pytest.fixture(scope="session")
def migrated_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("template") / "pugbot.db"
    asyncio.run(migrate(parse_url(f"sqlite:///{path}")))
    return path


@pytest.fixture
def database_url(request, migrated_file, tmp_path):
    """A migrated SQLite file or, for a storage test when a server is named, an empty PostgreSQL database."""
    if POSTGRES and request.node.get_closest_marker("storage"):
        with scratch_database() as url:
            yield url
    else:
        yield f"sqlite:///{shutil.copy(migrated_file, tmp_path)}"


@pytest.fixture
def bot_settings(database_url):
    return Settings(database_url=database_url)


@pytest.fixture
async def env(bot_settings):
    running = simcord.Env(create_bot(bot_settings), settle_timeout=SETTLE_SECONDS)
    await running.start()
    yield running
    await running.shutdown()
    await running.bot.app.close()
    running.raise_errors()


@pytest.fixture
async def server(env):
    server = Server(env)
    await env.settle()
    return server


@pytest.fixture
async def app(bot_settings):
    """The application with no Discord."""
    app = App(bot_settings)
    await app.start()
    yield app
    await app.close()


@pytest.fixture
def memory_is_never_stale(monkeypatch):
    """Each commit's remembered rows, and each kept answer that is used, are compared with the database's."""
    commit, remembered, derived = Tx.commit, Tx.remembered, Tx.derived

    async def checked_commit(tx):
        memory = (await tx.changes()).memory
        for table in {*memory.rows, *(table for table, _ in memory.complete)}:
            stored = await tx.rows(select(table).where(table.c.guild_id == tx.guild_id).order_by(table.c.id))
            copies, values_of = memory.rows.get(table, {}), attrgetter(*table.c.keys())
            assert {row.id: row for row in stored if row.id in copies} == {
                i: values_of(copy) for i, copy in copies.items()
            }
            for where in (where for own, where in memory.complete if own is table):
                ids = [row.id for row in stored if all(getattr(row, key) in values for key, values in where)]
                assert [copy.id for copy in memory.find(table, where)] == ids
        return await commit(tx)

    async def checked_query(tx, query, **parameters):
        rows = await remembered(tx, query, **parameters)
        assert tx.from_memory or rows == await tx.rows(query, **parameters)
        return rows

    async def checked_value(tx, key, load, **options):
        value = await derived(tx, key, load, **options)
        assert tx.from_memory or value == await load()
        return value

    monkeypatch.setattr(Tx, "commit", checked_commit)
    monkeypatch.setattr(Tx, "remembered", checked_query)
    monkeypatch.setattr(Tx, "derived", checked_value)
