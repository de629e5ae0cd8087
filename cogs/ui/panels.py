"""Keeping panels in step with the database: one redraw at a time per lobby, bursts coalesced."""

import asyncio
import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from weakref import WeakValueDictionary

import discord

from bot.errors import UserError
from bot.guilds.scope import Guild
from bot.lobbies import lifecycle
from bot.lobbies.night import Night
from bot.lobbies.store import open_lobby_ids
from bot.matches import view
from bot.matches.state import OPEN
from bot.matches.teams import MatchRef
from cogs.ui.handlers import Painter
from cogs.ui.screen import Screen

log = logging.getLogger(__name__)

# How long a redraw waits for the rest of a burst of clicks.
_PATIENCE_SECONDS = 1.0
_CANT_POST = (
    "That is saved, but I can't post here. Give me View Channel, Send Messages and Embed Links in this "
    "channel, then use /queue or /teams."
)


@dataclass
class _Stale:
    """What has changed in a lobby since it was last drawn."""

    match_ids: set[int] = field(default_factory=set)
    queue_only: bool = True


class Panels:
    def __init__(
        self, client: discord.Client, lobby: Callable[[Night], Screen], painters: Iterable[Painter]
    ) -> None:
        self._client = client
        self._paint_lobby = lobby
        self._painters = {status: painter.paint for painter in painters for status in painter.statuses}
        self._stale: dict[int, _Stale] = {}
        self._workers: dict[int, asyncio.Task[None]] = {}
        self._turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._busy: Counter[int] = Counter()
        self._quiet: dict[int, asyncio.Event] = {}
        # What each live message shows, so that an edit that would change nothing isn't sent.
        self._showing: dict[int, int] = {}

    @contextmanager
    def holding(self, guild_id: int) -> Iterator[None]:
        """Mark work in hand. The guild's redraws wait a moment for it, so that 40 joins make one edit."""
        self._busy[guild_id] += 1
        self._quiet.setdefault(guild_id, asyncio.Event())
        try:
            yield
        finally:
            self._busy[guild_id] -= 1
            if not self._busy[guild_id]:
                del self._busy[guild_id]
                self._quiet.pop(guild_id).set()

    async def drain(self) -> None:
        """Wait until no work is in hand and every panel is drawn."""
        while self._quiet or self._workers:
            await asyncio.gather(*(event.wait() for event in self._quiet.values()), *self._workers.values())

    def redraw(self, guild: Guild, subject: int | MatchRef, *, queue_only: bool = False) -> None:
        lobby_id, match_ids = _parts(subject)
        stale = self._stale.setdefault(lobby_id, _Stale())
        stale.match_ids |= match_ids
        stale.queue_only &= queue_only
        if lobby_id not in self._workers:
            self._workers[lobby_id] = asyncio.create_task(self._work(guild, lobby_id))

    async def redraw_all(self, guild: Guild, but: int | None = None) -> None:
        for lobby_id in await open_lobby_ids(guild):
            if lobby_id != but:
                self.redraw(guild, lobby_id)

    async def post(self, guild: Guild, subject: int | MatchRef, *, ping: Sequence[int] | None = None) -> None:
        """`ping` narrows whom the panel notifies."""
        lobby_id, match_ids = _parts(subject)
        async with self._turn(lobby_id):
            board = await view.read_board(guild, lobby_id, match_ids)
            if board is None:
                return
            night = board.night
            match = next((match for match in board.matches if match.id in match_ids), None)
            screen = await self._painters[match.status](guild, match) if match else self._paint_lobby(night)
            channel = self._client.get_partial_messageable(night.channel_id)
            try:
                message = await channel.send(
                    **(screen if ping is None else replace(screen, ping=ping)).for_send()
                )
            except discord.Forbidden as error:
                raise UserError(_CANT_POST) from error
            self._showing[message.id] = screen.fingerprint()
            if match:
                await view.remember_panel(guild, match.id, message.id)
                await self._edit_lobby(night)
            else:
                await lifecycle.remember_panel(guild, lobby_id, message.id)
            if old_id := (match or night).message_id:
                self._showing.pop(old_id, None)
                with suppress(discord.HTTPException):
                    await channel.get_partial_message(old_id).delete()

    async def announce(self, channel_id: int, screen: Screen) -> None:
        """Post a notice. It is never worth failing for, nor retrying."""
        try:
            await self._client.get_partial_messageable(channel_id).send(**screen.for_send())
        except discord.HTTPException as error:
            log.warning("channel %s: couldn't post, Discord answered %s", channel_id, error.status)

    def _turn(self, lobby_id: int) -> asyncio.Lock:
        return self._turns.setdefault(lobby_id, asyncio.Lock())

    async def _work(self, guild: Guild, lobby_id: int) -> None:
        try:
            while lobby_id in self._stale:
                if quiet := self._quiet.get(guild.id):
                    with suppress(TimeoutError):
                        await asyncio.wait_for(quiet.wait(), _PATIENCE_SECONDS)
                async with self._turn(lobby_id):
                    await self._draw(guild, lobby_id, self._stale.pop(lobby_id))
        except Exception:
            log.exception("guild %s: couldn't redraw lobby %s", guild.id, lobby_id)
        finally:
            del self._workers[lobby_id]

    async def _draw(self, guild: Guild, lobby_id: int, stale: _Stale) -> None:
        board = await view.read_board(guild, lobby_id, stale.match_ids, queue_only=stale.queue_only)
        if board is None:
            return
        night = board.night
        for match in board.matches:
            screen = await self._painters[match.status](guild, match)
            await self._edit(night.channel_id, match.message_id, screen, live=match.status in OPEN)
        await self._edit_lobby(night)

    async def _edit_lobby(self, night: Night) -> None:
        await self._edit(night.channel_id, night.message_id, self._paint_lobby(night), live=not night.closed)

    async def _edit(self, channel_id: int, message_id: int | None, screen: Screen, *, live: bool) -> None:
        if message_id is None:
            return
        fingerprint = screen.fingerprint()
        if self._showing.pop(message_id, None) != fingerprint:
            message = self._client.get_partial_messageable(channel_id).get_partial_message(message_id)
            try:
                await message.edit(**screen.for_edit())
            except discord.HTTPException as error:
                log.warning(
                    "channel %s: couldn't edit a panel, Discord answered %s", channel_id, error.status
                )
                return
        if live:
            self._showing[message_id] = fingerprint


def _parts(subject: int | MatchRef) -> tuple[int, set[int]]:
    return (subject.lobby_id, {subject.id}) if isinstance(subject, MatchRef) else (subject, set())
