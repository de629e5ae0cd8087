"""Pinging subscribers when a lobby is nearly full."""

from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import or_

from bot import panels
from bot.db.tables.events import SubscriberRow
from bot.guilds.scope import Actor, Guild
from bot.lobbies.store import require_lobby
from bot.roster.lookup import bans_in_force

PING_TIMER = "lobby.ping"
COOLDOWN_HOURS = 2
_AT_ONCE = 50


@dataclass(frozen=True)
class Call:
    channel_id: int
    game_name: str
    missing: int
    accounts: list[int]


async def subscribe(guild: Guild, lobby_id: int, actor: Actor) -> None:
    async with guild.write() as tx:
        channel_id = (await require_lobby(tx, lobby_id)).channel_id
        own = SubscriberRow.channel_id == channel_id, SubscriberRow.discord_id == actor.user_id
        if not await tx.first(tx.select(SubscriberRow, *own)):
            tx.add(SubscriberRow(channel_id=channel_id, discord_id=actor.user_id))


async def unsubscribe(guild: Guild, channel_id: int, actor: Actor) -> None:
    async with guild.write() as tx:
        await tx.delete(
            SubscriberRow, SubscriberRow.channel_id == channel_id, SubscriberRow.discord_id == actor.user_id
        )


async def call_subscribers(guild: Guild, lobby_id: int) -> Call | None:
    async with guild.write() as tx:
        lobby = await require_lobby(tx, lobby_id)
        missing = lobby.game.players_needed - sum(
            lobby.is_available(i, *lobby.matches) for i in lobby.entries
        )
        if not 0 < missing <= lobby.options.ping_when_short:
            return None
        rested = SubscriberRow.pinged_at <= tx.now - timedelta(hours=COOLDOWN_HOURS)
        due = tx.select(
            SubscriberRow,
            SubscriberRow.channel_id == lobby.channel_id,
            or_(SubscriberRow.pinged_at.is_(None), rested),
        )
        not_wanted = {entry.player.discord_id for entry in lobby.queue}
        not_wanted |= {ban.discord_id for ban in await bans_in_force(tx)}
        called = [s for s in await tx.all(due.order_by(SubscriberRow.id)) if s.discord_id not in not_wanted][
            :_AT_ONCE
        ]
        for subscriber in called:
            subscriber.pinged_at = tx.now
        if not called:
            return None
        # So that Join is right above the ping.
        panels.post(tx, panels.LOBBY, lobby.id, lobby_id=lobby.id, ping=())
        return Call(lobby.channel_id, lobby.game.name, missing, [each.discord_id for each in called])
