"""/setup: the overview, roles, channels and privacy."""

from collections.abc import Sequence

import discord

from balancer.text import listing
from bot.guilds import setup
from bot.guilds.config import GuildConfig, VoiceChannels
from bot.guilds.games import games_of
from cogs.setup.permissions import TO_HOST, TO_LOG, TO_MOVE, missing_for_voice, missing_in, voice_ids
from cogs.ui.context import Context
from cogs.ui.handlers import Access, command
from cogs.ui.screen import ACCENT, GOOD, Screen
from cogs.ui.text import fit, plain


@command("setup view", "Show this server's set-up, and any permission the bot lacks", Access.ADMIN)
async def view(ctx: Context) -> None:
    config = await ctx.config()
    lobbies, voices = await setup.lobby_channels(ctx.guild)
    problems = [
        *missing_in(ctx, [ctx.channel_id, *lobbies], TO_HOST),
        *missing_in(ctx, filter(None, [config.log_channel_id]), TO_LOG),
        *missing_in(ctx, voice_ids(config.voice, *voices), TO_MOVE),
        *([] if config.voice else missing_for_voice(ctx)),
        *_deleted_roles(ctx, config),
    ]
    embed = discord.Embed(title="Set-up", colour=ACCENT if problems else GOOD)
    fields = {
        "Permissions": fit(problems) or "✅ I have all I need, here and in every channel in use.",
        "Hosts · /setup host-role": "Members with Manage Server"
        + (f", and {_role(ctx, config.host_role_id)}" if config.host_role_id else ""),
        "Voice · /setup voice": _voice(config.voice),
        "Log · /setup log": f"<#{config.log_channel_id}>" if config.log_channel_id else "None",
        "Ranks and ratings · /setup ratings": "Hosts only" if config.hide_ratings else "Shown to everyone",
        "Never moved · /setup immune-role": "Captains and locked players"
        + (f", and {_role(ctx, config.immune_role_id)}" if config.immune_role_id else ""),
        "Games · /setup game": fit(_games(config)),
    }
    for title, value in fields.items():
        embed.add_field(name=title, value=value, inline=False)
    await ctx.reply(Screen(embed=embed))


def _role(ctx: Context, role_id: int) -> str:
    return "@everyone" if role_id == ctx.guild.id else f"<@&{role_id}>"


def _deleted_roles(ctx: Context, config: GuildConfig) -> list[str]:
    server = ctx.interaction.guild
    return [
        f"⚠️ The {kind} role was deleted. /setup {kind}-role sets another."
        for kind, role_id in (("host", config.host_role_id), ("immune", config.immune_role_id))
        if role_id and server and not server.get_role(role_id)
    ]


def _voice(voice: VoiceChannels | None) -> str:
    if not voice:
        return "None: players aren't moved"
    lobby = f"\nLobby: <#{voice.lobby}>" if voice.lobby else ""
    return f"Team 1: <#{voice.team_one}>\nTeam 2: <#{voice.team_two}>{lobby}"


def _games(config: GuildConfig) -> list[str]:
    lines = []
    for game in games_of(config).values():
        edited = listing(config.game_edits[game.id].dump()) if game.id in config.game_edits else ""
        notes = ["your own"] * (game.id in config.own_games) + [f"changed {edited}"] * bool(edited)
        lines.append(" · ".join([plain(game.name), *notes]))
    return lines


@command(
    "setup host-role",
    "Choose the role that may run lobbies, besides Manage Server",
    Access.ADMIN,
    role="The hosts' role; leave it out to clear it",
)
async def host_role(ctx: Context, role: discord.Role | None = None) -> None:
    await setup.configure(ctx.guild, host_role_id=role and role.id)
    await ctx.done(
        f"Members with the role {role.name} are now hosts."
        if role
        else "Cleared the host role. Only members with Manage Server are hosts."
    )


@command(
    "setup immune-role",
    "Choose a role whose members are never moved by unstacking",
    Access.ADMIN,
    role="The role; leave it out to clear it",
)
async def immune_role(ctx: Context, role: discord.Role | None = None) -> None:
    await setup.configure(ctx.guild, immune_role_id=role and role.id)
    await ctx.done(
        f"Unstacking never moves members with the role {role.name}." if role else "Cleared the immune role."
    )


@command(
    "setup log",
    "Choose a channel that records what hosts and admins do",
    Access.ADMIN,
    channel="The log channel; leave it out to stop logging",
)
async def log_channel(ctx: Context, channel: discord.TextChannel | None = None) -> None:
    if channel is None:
        # Noted first, so that the old log says who ended it.
        await ctx.log("Stopped the log.")
        await setup.configure(ctx.guild, log_channel_id=None)
        await ctx.reply("Cleared the log channel. Nothing is logged now.")
        return
    problems = missing_in(ctx, [channel.id], TO_LOG)
    await setup.configure(ctx.guild, log_channel_id=channel.id)
    news = f"What hosts and admins do is now logged in <#{channel.id}>."
    await _report(ctx, news, problems)
    if not problems:
        await ctx.bot.panels.announce(channel.id, Screen(f"<@{ctx.actor.user_id}>: {news}"))


@command(
    "setup voice",
    "Choose the voice channels that teams are moved to; give none to clear them",
    Access.ADMIN,
    team_one="Team 1's channel",
    team_two="Team 2's channel",
    lobby="Where everyone goes back to after a match",
)
async def voice_channels(
    ctx: Context,
    team_one: discord.VoiceChannel | None = None,
    team_two: discord.VoiceChannel | None = None,
    lobby: discord.VoiceChannel | None = None,
) -> None:
    voice = setup.voice_channels(
        *(channel.id if channel else None for channel in (team_one, team_two, lobby))
    )
    await setup.configure(ctx.guild, voice=voice)
    await ctx.redraw_all()
    if voice is None:
        await ctx.done("Cleared the voice channels. Players aren't moved now.")
        return
    news = f"Set the voice channels.\n{_voice(voice)}"
    await _report(ctx, news, missing_in(ctx, voice_ids(voice), TO_MOVE))
    await ctx.log("Set the voice channels.")


async def _report(ctx: Context, markdown: str, problems: Sequence[str]) -> None:
    await ctx.reply(Screen("\n".join([markdown, *problems])))


@command(
    "setup ratings",
    "Hide ranks and ratings from players, or show them",
    Access.ADMIN,
    hide="True: only hosts see them, and only in private replies",
)
async def ratings(ctx: Context, hide: bool) -> None:
    await setup.configure(ctx.guild, hide_ratings=hide)
    await ctx.redraw_all()
    await ctx.done(
        "Ranks and ratings are now hidden from players. Hosts see them in private replies, such as Why?."
        if hide
        else "Ranks and ratings are now shown to everyone."
    )
