"""Firing the database's timers. It sleeps until the earliest one, so idle guilds cost nothing."""

import asyncio
import logging
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from bot import timers
from bot.errors import SHOWABLE, StorageUnavailable
from cogs.ui.handlers import TimerHandler

if TYPE_CHECKING:
    from cogs.client import PugBot

log = logging.getLogger(__name__)
_BATCH = 20
_RETRY_SECONDS = 30


class Alarm:
    def __init__(self, bot: "PugBot", handlers: Iterable[TimerHandler]) -> None:
        self._bot = bot
        self._handlers = {handler.kind: handler.fire for handler in handlers}
        self._next: tuple[datetime, asyncio.TimerHandle] | None = None
        self._task: asyncio.Task[None] | None = None
        self._rung = False
        self._stopped = False

    def set_for(self, moment: datetime) -> None:
        """Make sure to look at the timers no later than this."""
        if self._stopped or (self._next and self._next[0] <= moment):
            return
        if self._next:
            self._next[1].cancel()
        delay = max((moment - self._bot.app.clock()).total_seconds(), 0)
        self._next = moment, asyncio.get_running_loop().call_later(delay, self._ring)

    async def stop(self) -> None:
        self._stopped = True
        if self._next:
            self._next[1].cancel()
        if self._task:
            await asyncio.wait([self._task])

    def _ring(self) -> None:
        self._next, self._rung = None, True
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._fire_due())

    async def _fire_due(self) -> None:
        app = self._bot.app
        try:
            while self._rung and not self._stopped:
                self._rung = False
                upcoming = await timers.earliest(app.database, self._bot.served_shards, _BATCH)
                if due := [timer for timer in upcoming if timer.due_at <= app.clock()]:
                    self._rung = True
                    await asyncio.gather(*map(self._fire, due))
                elif upcoming:
                    self.set_for(upcoming[0].due_at)
        except Exception:
            log.exception("Couldn't run the timers; trying again in %s s", _RETRY_SECONDS)
            self.set_for(app.clock() + timedelta(seconds=_RETRY_SECONDS))

    async def _fire(self, timer: timers.Timer) -> None:
        guild = self._bot.app.guild(timer.guild_id)
        retry = False
        try:
            with self._bot.panels.holding(guild.id):
                await self._handlers[timer.kind](self._bot, guild, timer)
        except SHOWABLE as error:
            retry = isinstance(error, StorageUnavailable)
        except Exception:
            log.exception("guild %s: timer %s failed", guild.id, timer.kind)
            retry = True
        # A timer that its handler left in place would otherwise fire again at once.
        async with guild.write() as tx:
            if await timers.consume(tx, timer) and retry:
                await timers.schedule(tx, timer.kind, timer.subject_id, _RETRY_SECONDS)
