"""Cuts in what the libraries cost each test. None of them changes what the bot does."""

import gc

import simcord
from simcord._dpy_internals import real_monotonic
from sqlalchemy.ext.asyncio import create_async_engine

from bot.db import database

# Looking is costly too: at 2 ms it takes more processor time than it saves in waiting.
_POLL_SECONDS = 0.01


class PromptEnv(simcord.Env):
    """simcord, without its needless waits in real time."""

    async def _settle_internal(self, **options):
        # simcord looks every 50 ms to see whether the bot has finished, and most clicks take less.
        await super()._settle_internal(**options | {"idle": _POLL_SECONDS})

    def _schedule_timer(self, record, *arguments):
        wait = record.when - self._virtual_time
        if self._advancing and 0 < wait < _POLL_SECONDS:
            # simcord would look at this timer as often as it is short, and starve the database's thread.
            later = real_monotonic() + _POLL_SECONDS
            record.real_handle = self._runtime.call_at(later, self._schedule_timer, record, *arguments)
        elif wait <= self.settle_timeout:
            # Only `advance_time` fires a distant timer. It would otherwise also draw near in real time,
            # and a slow test would sit out the rest of it.
            super()._schedule_timer(record, *arguments)


def collect_garbage_less():
    """As the bot does when it is served. A full collection would scan every library, every other test."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(10_000)


def share_compiled_sql(monkeypatch):
    """SQLAlchemy keeps compiled statements by engine, and every test has engines of its own."""
    compiled, dialects = {}, {}

    def create_engine(url, **options):
        engine = create_async_engine(url, execution_options={"compiled_cache": compiled}, **options)
        # The cache's keys hold the dialect object, so the first to connect stands in for the rest.
        first = dialects.get(url.drivername)
        if first and first.server_version_info:
            engine.sync_engine.dialect = first
        else:
            dialects[url.drivername] = engine.dialect
        return engine

    monkeypatch.setattr(database, "create_async_engine", create_engine)
