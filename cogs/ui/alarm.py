"""Firing the database's timers. It sleeps until the earliest one, so idle guilds cost nothing."""

import asyncio
import logging
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from bot import timers
from bot.errors import SHOWABLE, StorageUnavailable
from bot.guilds.scope import Guild, Outdated, TimerGone
from bot.workflows.quiet_timers import QUIET_TIMERS
from cogs.ui.context import TimerContext
from cogs.ui.failures import DISCORD_FAILURES
from cogs.ui.handlers import TimerHandler

if TYPE_CHECKING:
    from cogs.client import PugBot

log = logging.getLogger(__name__)
_AT_ONCE = 20
_RETRY_SECONDS = 30


class Alarm:
    def __init__(self, bot: "PugBot", handlers: Iterable[TimerHandler]) -> None:
        self._bot = bot
        self._handlers = {kind: handler.fire for handler in handlers for kind in handler.kinds}
        self._next: tuple[datetime, asyncio.TimerHandle] | None = None
        self._task: asyncio.Task[None] | None = None
        self._firing: dict[int, asyncio.Task[None]] = {}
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
        await asyncio.gather(*self._firing.values())

    def _ring(self) -> None:
        self._next, self._rung = None, True
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._start_due())

    async def _start_due(self) -> None:
        app = self._bot.app
        while self._rung and not self._stopped:
            self._rung = False
            # A timer that finishes during the query may still be in its answer.
            busy = set(self._firing)
            try:
                upcoming = await timers.earliest(app.database, self._bot.presence.ready_shards, _AT_ONCE)
            except StorageUnavailable:
                self.set_for(app.clock() + timedelta(seconds=_RETRY_SECONDS))
                return
            for timer in upcoming:
                if timer.due_at > app.clock():
                    self.set_for(timer.due_at)
                elif timer.id not in busy and len(self._firing) < _AT_ONCE and not self._stopped:
                    # A task each, so that one guild's slow timer holds up no other's.
                    self._firing[timer.id] = asyncio.create_task(self._fire(timer))

    async def _fire(self, timer: timers.Timer) -> None:
        guild, pause = self._bot.app.guild(timer.guild_id), 0
        guild.due_timer = timer.id
        try:
            handled = await self._handled(guild, timer)
            if guild.due_timer:
                await timers.settle(guild, timer, None if handled else _RETRY_SECONDS)
        except StorageUnavailable:
            pause = _RETRY_SECONDS
        finally:
            del self._firing[timer.id]
        self.set_for(self._bot.app.clock() + timedelta(seconds=pause))

    async def _handled(self, guild: Guild, timer: timers.Timer) -> bool:
        try:
            if quiet := QUIET_TIMERS.get(timer.kind):
                await quiet(guild, timer.subject_id)
            else:
                await self._handlers[timer.kind](TimerContext(self._bot, guild, timer.kind, timer.subject_id))
        except StorageUnavailable:
            raise
        except Outdated:
            return False
        # A handler refuses like any command where its subject has moved on.
        except (TimerGone, *SHOWABLE, *DISCORD_FAILURES) as error:
            log.info("guild %s, timer %s: gave up on %s", guild.id, timer.kind, type(error).__name__)
        except Exception:
            log.exception("guild %s, timer %s: unexpected error", guild.id, timer.kind)
            return False
        return True
