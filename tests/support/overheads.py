"""Cuts in what the libraries cost each test. None of them changes what the bot does."""

import gc

import simcord
from sqlalchemy.sql import ClauseElement
from sqlalchemy.util import LRUCache

# Looking is costly too: at 2 ms it takes more processor time than it saves in waiting.
_POLL_SECONDS = 0.01


class PromptEnv(simcord.Env):
    """simcord, without its needless waits in real time."""

    async def _settle_internal(self, **options):
        # simcord looks every 50 ms to see whether the bot has finished, and most clicks take less.
        await super()._settle_internal(**options | {"idle": _POLL_SECONDS})

    def _schedule_timer(self, record, *arguments):
        # Only `advance_time` fires a distant timer. It would otherwise also draw near in real time,
        # and a slow test would sit out the rest of it.
        if record.when - self._virtual_time <= self.settle_timeout:
            super()._schedule_timer(record, *arguments)


def collect_garbage_less():
    """As the bot does when it is served. A full collection would scan every library, every other test."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(10_000)


def share_compiled_sql(monkeypatch):
    """SQLAlchemy keeps compiled statements by engine, and every test has engines of its own."""
    compile_with_cache, shared, dialects = ClauseElement._compile_w_cache, LRUCache(5000), {}

    def compile_once(statement, dialect, *, compiled_cache, **options):
        # The cache's keys hold the dialect object, so the first of each kind stands in for the rest.
        first = dialects.setdefault((type(dialect), dialect.server_version_info), dialect)
        cache = None if compiled_cache is None else shared
        return compile_with_cache(statement, first, compiled_cache=cache, **options)

    monkeypatch.setattr(ClauseElement, "_compile_w_cache", compile_once)
