"""Listening to voice, in the guilds that have a lobby which asks for it."""

from collections.abc import Collection
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

import discord
from discord.ext import commands

from bot.errors import StorageUnavailable
from bot.guilds.scope import Guild
from bot.lobbies import voice
from bot.timers import Shards
from cogs.ui.context import TimerContext
from cogs.ui.handlers import on_timer

if TYPE_CHECKING:
    from cogs.client import PugBot


class VoiceListener(commands.Cog):
    def __init__(self, bot: "PugBot") -> None:
        self._bot = bot
        # Voice is busy everywhere, and must cost the other guilds no query.
        self._guild_ids: set[int] = set()

    async def roll_call(self, guild: Guild, lobby_id: int) -> None:
        self._guild_ids.add(guild.id)
        await voice.roll_call(guild, lobby_id, partial(_occupants, self._bot))

    @commands.Cog.listener()
    async def on_shard_ready(self, shard_id: int) -> None:
        self._bot.background.keep_trying(
            f"listen to voice on shard {shard_id}", partial(self._resume, shard_id)
        )

    @commands.Cog.listener()
    async def on_voice_state_update(
        self, member: discord.Member, before: discord.VoiceState, after: discord.VoiceState
    ) -> None:
        if member.guild.id in self._guild_ids and before.channel != after.channel:
            old, new = (state.channel.id if state.channel else None for state in (before, after))
            self._bot.background.include_this_task()
            with suppress(StorageUnavailable):
                if not await voice.follow_move(self._bot.app.guild(member.guild.id), member.id, old, new):
                    self._guild_ids.discard(member.guild.id)

    async def _resume(self, shard_id: int) -> None:
        shard = Shards(self._bot.served_shards.count, [shard_id])
        self._guild_ids |= await voice.guilds_that_listen(self._bot.app.database, shard)


@on_timer(voice.ROLL_CALL_TIMER)
async def roll_call(ctx: TimerContext) -> None:
    await ctx.bot.voice_listener.roll_call(ctx.guild, ctx.subject_id)


@on_timer(voice.AWAY_TIMER)
async def away_too_long(ctx: TimerContext) -> None:
    await voice.mark_away(ctx.guild, ctx.subject_id, partial(_occupants, ctx.bot))


def _occupants(bot: "PugBot", channel_id: int) -> Collection[int]:
    channel = bot.get_channel(channel_id)
    return list(channel.voice_states) if isinstance(channel, discord.VoiceChannel) else ()
