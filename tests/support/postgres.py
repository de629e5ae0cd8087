"""Throwaway databases on the PostgreSQL server that PUGBOT_TEST_POSTGRES names."""

import asyncio
import os
import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import asyncpg
from sqlalchemy import make_url

POSTGRES = os.environ.get("PUGBOT_TEST_POSTGRES")


def administer(statement):
    async def run():
        connection = await asyncpg.connect(POSTGRES)
        await connection.execute(statement)
        await connection.close()

    # In a thread, so that it works whether or not an event loop is running here.
    with ThreadPoolExecutor(1) as pool:
        pool.submit(asyncio.run, run()).result()


@contextmanager
def scratch_database(copy_of=None):
    """An empty database, or a copy of the one at this URL."""
    name = f"pugbot_test_{secrets.token_hex(6)}"
    template = f" TEMPLATE {make_url(copy_of).database}" if copy_of else ""
    administer(f"CREATE DATABASE {name}{template}")
    try:
        yield make_url(POSTGRES).set(database=name).render_as_string(hide_password=False)
    finally:
        administer(f"DROP DATABASE {name} WITH (FORCE)")
