"""The ready check, auto-start and idle expiry, as the channel sees them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from balancer.text import counted, listing
from bot.guilds.scope import Guild
from bot.lobbies import automation, idle
from bot.lobbies.automation import Progress
from bot.lobbies.nudge import ABANDONED_HOURS, IDLE_TIMER, TEND_TIMER
from bot.matches import teams
from bot.matches.view import read_match
from bot.roster.player import RosterPlayer
from bot.timers import Timer
from cogs.match.voice import move_teams
from cogs.ui.context import Context
from cogs.ui.handlers import Access, action, command, on_timer
from cogs.ui.screen import Screen
from cogs.ui.text import name, plain

if TYPE_CHECKING:
    from cogs.client import PugBot


@command("lobby ready", "Ask those who play next whether they are there", Access.HOST)
async def ready_command(ctx: Context) -> None:
    await show_progress(ctx.bot, ctx.guild, await automation.start_check(ctx.guild, await ctx.lobby_id()))
    await ctx.done("Started a ready check.")


@action("lobby.ready", Access.EVERYONE)
async def ready(ctx: Context, lobby_id: int) -> None:
    await automation.answer(ctx.guild, lobby_id, ctx.actor)
    await ctx.reply("You're ready.")


@on_timer(TEND_TIMER)
async def tend(bot: "PugBot", guild: Guild, timer: Timer) -> None:
    if progress := await automation.tend(guild, timer):
        await show_progress(bot, guild, progress)


async def show_progress(bot: "PugBot", guild: Guild, progress: Progress) -> None:
    bot.panels.redraw(guild, progress.abandoned or progress.lobby_id)
    if progress.abandoned:
        news = (
            f"Match {progress.abandoned.number} had no result after {ABANDONED_HOURS} hours, so it is "
            "cancelled and its players are marked AFK. Press Join to come back."
        )
        await bot.panels.announce(progress.channel_id, Screen(news))
    if progress.silent:
        notice = _notice(
            progress.silent, "didn't answer the ready check: marked AFK. Press Join to come back."
        )
        await bot.panels.announce(progress.channel_id, notice)
    if progress.failure:
        await bot.panels.announce(
            progress.channel_id, Screen(plain(f"The ready check is off: {progress.failure}"))
        )
    elif progress.teams_on:
        match = await teams.balance(guild, progress.lobby_id, progress.teams_on)
        await bot.panels.post(guild, match)
        view = await read_match(guild, match.id)
        if view.night.options.auto_start and view.night.voice:
            await bot.panels.announce(
                progress.channel_id, Screen(plain(await move_teams(bot, guild.id, view, back=False)))
            )
    elif progress.all_ready:
        await bot.panels.announce(progress.channel_id, Screen("✅ Everyone is ready."))
    elif progress.asked:
        # An edit notifies nobody.
        await bot.panels.post(guild, progress.lobby_id)


@on_timer(IDLE_TIMER)
async def drop_idlers(bot: "PugBot", guild: Guild, timer: Timer) -> None:
    if expired := await idle.expire(guild, timer):
        bot.panels.redraw(guild, expired.lobby_id)
        news = f"left the queue after {counted(expired.minutes, 'idle minute')}. Press Join to come back."
        await bot.panels.announce(expired.channel_id, _notice(expired.players, news))


def _notice(players: Sequence[RosterPlayer], news: str) -> Screen:
    who = listing(
        (f"<@{p.discord_id}>" if p.discord_id else name(p.short_name, 16) for p in players), most=40
    )
    return Screen(f"{who} {news}", ping=[p.discord_id for p in players if p.discord_id])
