"""Drawing the panels that are marked out of date, until Discord has them."""

import asyncio
import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import filterfalse
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import discord

from balancer.text import listing
from bot import panels
from bot.errors import StorageUnavailable
from bot.guilds.scope import Guild, Panel, Tx
from bot.timers import Shards
from cogs.ui.failures import DISCORD_FAILURES, UNKNOWN_CHANNEL, cause, code_of, is_temporary
from cogs.ui.handlers import Painter
from cogs.ui.panel_messages import PanelMessages, PostInstead
from cogs.ui.permissions import TO_POST, lacking
from cogs.ui.screen import Screen

if TYPE_CHECKING:
    from cogs.client import PugBot

log = logging.getLogger(__name__)

# How long an edit waits for the rest of a burst of clicks.
_BURST_SECONDS = 1.0
_DELAYED = "That is saved. The panel is delayed, and will appear by itself."
_REFUSED = "That is saved, but I couldn't show the panel. /queue and /teams show where things stand."

# Ends with why a post failed, or with None.
Posting = asyncio.Future[str | None]


class Panels:
    def __init__(self, bot: "PugBot", painters: Iterable[Painter]) -> None:
        self._bot = bot
        self._painters = {painter.kind: painter.paint for painter in painters}
        self._messages = PanelMessages(bot)
        # These five are by guild.
        self._due: defaultdict[int, set[int]] = defaultdict(set)
        self._workers: dict[int, asyncio.Task[None]] = {}
        self._busy: Counter[int] = Counter()
        self._go_ahead: dict[int, asyncio.Event] = {}
        self._forbidden: dict[int, set[int]] = {}
        # These five are by panel.
        self._marked: dict[int, Panel] = {}
        self._sending: dict[int, asyncio.Task[None]] = {}
        self._outdated_meanwhile: set[int] = set()
        self._posting: dict[int, tuple[int, Posting]] = {}
        self._retrying: dict[int, tuple[int, asyncio.TimerHandle]] = {}
        self._awaited: WeakKeyDictionary[Guild, list[Posting]] = WeakKeyDictionary()
        self._idle = asyncio.Event()

    @contextmanager
    def holding(self, guild_id: int) -> Iterator[None]:
        """Mark work in hand. The guild's edits wait a moment for it, so that 40 joins make one."""
        self._busy[guild_id] += 1
        try:
            yield
        finally:
            self._busy[guild_id] -= 1
            if not self._busy[guild_id]:
                del self._busy[guild_id]
                self._stop_waiting(guild_id)
                self._idle.set()

    def draw(self, guild: Guild, stale: Sequence[Panel]) -> None:
        for panel in filterfalse(self._messages.dismiss_mark, stale):
            self._marked[panel.id] = panel
            if panel.nonce:
                self._messages.give_up_edit(panel.id)
                # Only SQLite's one lock stops a post that was under way from being recorded since.
                if not guild.database.is_sqlite:
                    del self._marked[panel.id]
            # Nobody waits for an edit, unless the last was forbidden and they need to be told.
            if panel.nonce or panel.id in self._forbidden.get(guild.id, ()):
                _, posting = self._posting.setdefault(panel.id, (panel.channel_id, Posting()))
                self._awaited.setdefault(guild, []).append(posting)
                self._stop_waiting(guild.id)
            self._queue(guild.id, panel.id)

    async def draw_what_was_left(self, shards: Shards) -> None:
        for guild_id, panel in await panels.left_stale(self._bot.app.database, shards):
            if self._bot.presence.is_in(guild_id):
                if panel.nonce:
                    self._messages.look_before_posting(panel.id)
                self._queue(guild_id, panel.id)

    def draw_what_was_forbidden(self, guild_id: int) -> None:
        for panel_id in self._forbidden.pop(guild_id, ()):
            self._queue(guild_id, panel_id)

    async def trouble_posting(self, guild: Guild) -> str | None:
        troubles = [await asyncio.shield(posting) for posting in self._awaited.pop(guild, ())]
        return next(filter(None, troubles), None)

    async def announce(self, channel_id: int, screen: Screen) -> None:
        """Post a notice, below any panel that is on its way. It is never worth failing for, nor retrying."""
        if ahead := [posting for channel, posting in self._posting.values() if channel == channel_id]:
            await asyncio.wait(ahead)
        try:
            await self._bot.get_partial_messageable(channel_id).send(**screen.for_send())
        except DISCORD_FAILURES as error:
            log.warning("channel %s: couldn't post a notice: %s", channel_id, cause(error))

    async def drain(self) -> None:
        """Wait until no work is in hand and every panel has been tried."""
        while self._busy or self._workers or self._sending:
            if tasks := [*self._workers.values(), *self._sending.values()]:
                await asyncio.wait(tasks)
            else:
                self._idle.clear()
                await self._idle.wait()
        with suppress(StorageUnavailable):
            await self._messages.clear_marks()

    def _queue(self, guild_id: int, panel_id: int) -> None:
        self._due[guild_id].add(panel_id)
        if guild_id not in self._workers:
            self._workers[guild_id] = asyncio.create_task(self._work(guild_id))

    def _stop_waiting(self, guild_id: int) -> None:
        if waiting := self._go_ahead.pop(guild_id, None):
            waiting.set()

    async def _work(self, guild_id: int) -> None:
        while guild_id in self._due:
            if guild_id in self._busy and self._due[guild_id].isdisjoint(self._posting):
                with suppress(TimeoutError):
                    async with asyncio.timeout(_BURST_SECONDS):
                        await self._go_ahead.setdefault(guild_id, asyncio.Event()).wait()
            ids, trouble = self._due.pop(guild_id), _REFUSED
            for panel_id in ids & self._sending.keys():
                self._outdated_meanwhile.add(panel_id)
                ids.remove(panel_id)
            try:
                await self._paint(guild_id, ids)
            except StorageUnavailable:
                trouble = _DELAYED
            except Exception:
                log.exception("guild %s: couldn't draw its panels", guild_id)
            for panel_id in ids - self._sending.keys():
                self._end_attempt(guild_id, panel_id, trouble)
        del self._workers[guild_id]

    async def _paint(self, guild_id: int, ids: set[int]) -> None:
        """All from one read, which loads their lobby once. Each is sent apart, so none waits for another."""
        marked = [self._marked.pop(panel_id) for panel_id in sorted(ids) if panel_id in self._marked]

        async def paint(tx: Tx) -> list[tuple[Panel, Screen | None]]:
            due = marked if tx.from_memory and len(marked) == len(ids) else await panels.read(tx, ids)
            return [(panel, await self._painters[panel.kind](tx, panel.subject_id)) for panel in due]

        screens = await self._bot.app.guild(guild_id).recall(paint) if ids else []
        for panel, screen in sorted(screens, key=lambda each: each[0].nonce is None):
            self._sending[panel.id] = asyncio.create_task(self._send(guild_id, panel, screen))

    async def _send(self, guild_id: int, panel: Panel, screen: Screen | None) -> None:
        trouble = None
        self._forbidden.get(guild_id, set()).discard(panel.id)
        try:
            # A post may have fallen due since this edit was painted.
            if panel.nonce or panel.id not in self._posting or not self._is_due(guild_id, panel.id):
                await self._messages.show(panel, screen)
        except PostInstead:
            self._outdated_meanwhile.add(panel.id)
        except (*DISCORD_FAILURES, StorageUnavailable) as error:
            log.warning("channel %s: couldn't draw a panel: %s", panel.channel_id, cause(error))
            trouble = _DELAYED if is_temporary(error) else self._refused(guild_id, panel, error)
        finally:
            del self._sending[panel.id]
            # Sending may have changed the row since its last mark.
            self._marked.pop(panel.id, None)
            if panel.id in self._outdated_meanwhile:
                self._outdated_meanwhile.remove(panel.id)
                self._queue(guild_id, panel.id)
            self._end_attempt(guild_id, panel.id, trouble)

    def _is_due(self, guild_id: int, panel_id: int) -> bool:
        return panel_id in self._outdated_meanwhile or panel_id in self._due.get(guild_id, ())

    def _refused(self, guild_id: int, panel: Panel, error: Exception) -> str:
        if code_of(error) == UNKNOWN_CHANNEL:
            self._bot.presence.channel_is_gone(guild_id, panel.channel_id)
        if not isinstance(error, discord.Forbidden):
            return _REFUSED
        self._forbidden.setdefault(guild_id, set()).add(panel.id)
        return _what_to_grant(self._bot.get_guild(guild_id), panel.channel_id)

    def _end_attempt(self, guild_id: int, panel_id: int, trouble: str | None) -> None:
        failures, pause = self._retrying.pop(panel_id, (0, None))
        if pause:
            pause.cancel()
        if trouble is _DELAYED:
            pause = self._bot.retries.after_pause(failures + 1, partial(self._queue, guild_id, panel_id))
            self._retrying[panel_id] = failures + 1, pause
        if panel_id in self._posting and not self._is_due(guild_id, panel_id):
            self._posting.pop(panel_id)[1].set_result(trouble)


def _what_to_grant(server: discord.Guild | None, channel_id: int) -> str:
    channel = server and server.get_channel_or_thread(channel_id)
    if channel and (missing := lacking(channel, TO_POST)):
        return f"That is saved, but the panel can't show until I have {listing(missing)} in #{channel.name}."
    return (
        "That is saved, but I may not show the panel. I need View Channel, Embed Links and Send Messages "
        "there. In a thread I need Send Messages in Threads, and it must not be locked."
    )
