"""The whole bot. Production, the demo and the tests all start here."""

import asyncio
import logging
from contextlib import suppress

import discord
from discord import app_commands
from discord.ext import commands

from bot.app import App
from bot.data import retention
from bot.lobbies.lifecycle import abandon_lobby
from bot.settings import Settings
from bot.timers import Shards
from cogs.lobby.panel import lobby_panel
from cogs.ui.alarm import Alarm
from cogs.ui.dispatch import Dispatcher
from cogs.ui.handlers import Action, Command, Painter, TimerHandler
from cogs.ui.panels import Panels
from cogs.ui.tree import build_tree, declared

log = logging.getLogger(__name__)

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    embed_links=True,
    attach_files=True,
    connect=True,
    move_members=True,
)
_SHUTDOWN_SECONDS = 20


class PugBot(commands.AutoShardedBot):
    def __init__(self, settings: Settings) -> None:
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(guilds=True, voice_states=True),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            max_messages=None,
            shard_count=settings.shard_count,
            shard_ids=list(settings.shards),
        )
        self.served_shards = Shards(settings.shard_count, settings.shards)
        self.alarm = Alarm(self, declared(TimerHandler))
        # Looked up on each call, as a simulator replaces discord.py's clock.
        self.app = App(settings, clock=lambda: discord.utils.utcnow(), on_deadline=self.alarm.set_for)
        self.dispatcher = Dispatcher(declared(Action))
        self.panels = Panels(self, lobby_panel, declared(Painter))
        build_tree(self.tree, declared(Command))

    async def setup_hook(self) -> None:
        await self.app.start()
        # Commands are global, so one process syncs them for all.
        if 0 in self.served_shards.ids:
            await self.tree.sync()
        if self.application_id:
            log.info(
                "Invite the bot: %s", discord.utils.oauth_url(self.application_id, permissions=PERMISSIONS)
            )

    async def on_ready(self) -> None:
        self.alarm.set_for(self.app.clock())
        await retention.review(self.app, self.served_shards, {guild.id for guild in self.guilds})

    async def on_guild_join(self, guild: discord.Guild) -> None:
        await retention.keep(self.app.guild(guild.id))

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await retention.erase_later(self.app.guild(guild.id))

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await abandon_lobby(self.app.guild(channel.guild.id), channel.id)

    async def on_raw_thread_delete(self, thread: discord.RawThreadDeleteEvent) -> None:
        await abandon_lobby(self.app.guild(thread.guild_id), thread.thread_id)

    async def on_interaction(self, interaction: "discord.Interaction[PugBot]") -> None:
        await self.dispatcher.route(interaction)

    async def close(self) -> None:
        """Finish the work in hand, then disconnect."""
        self.dispatcher.accepting = False
        with suppress(TimeoutError):
            async with asyncio.timeout(_SHUTDOWN_SECONDS):
                await self.alarm.stop()
                await self.panels.drain()
        await super().close()
        await self.app.close()


def create_bot(settings: Settings) -> PugBot:
    """The bot, not yet connected. It migrates its database and syncs its commands as it starts."""
    return PugBot(settings)
