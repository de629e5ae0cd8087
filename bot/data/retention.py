"""Erasing a guild's data: on request, or a while after it removes the bot."""

from collections.abc import Set

from sqlalchemy import delete, select

from bot import timers
from bot.app import App
from bot.db.tables.guilds import GuildRow, TimerRow
from bot.guilds.scope import Guild

ERASE_TIMER = "guild.erase"
GRACE_DAYS = 30


async def erase(guild: Guild) -> None:
    async with guild.write() as tx:
        await tx.session.execute(delete(GuildRow).where(GuildRow.id == guild.id))


async def erase_later(guild: Guild) -> None:
    async with guild.write() as tx:
        timers.schedule(tx, ERASE_TIMER, guild.id, GRACE_DAYS * 86400)


async def keep(guild: Guild) -> None:
    async with guild.read() as tx:
        if not await timers.is_set(tx, ERASE_TIMER, guild.id):
            return
    async with guild.write() as tx:
        timers.cancel(tx, ERASE_TIMER, guild.id)


async def review(app: App, shards: timers.Shards, present: Set[int]) -> None:
    """Catch up with guilds that removed the bot, or took it back, while it was offline."""
    async with app.database.read() as session:
        stored = set(await session.scalars(select(GuildRow.id).where(shards.serve(GuildRow.id))))
        doomed = set(await session.scalars(select(TimerRow.guild_id).where(TimerRow.kind == ERASE_TIMER)))
    for guild_id in stored - present - doomed:
        await erase_later(app.guild(guild_id))
    for guild_id in doomed & present:
        await keep(app.guild(guild_id))
