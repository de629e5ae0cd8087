"""/stacked, /unstack, and the watch's announcements."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import discord
from discord import ButtonStyle

from balancer.text import counted, listing
from bot.guilds.scope import Guild
from bot.live import stacking, watch
from bot.live.stacking import Report
from bot.live.watch import Step
from bot.timers import Timer
from cogs.live.notices import direct
from cogs.ui.context import Context
from cogs.ui.handlers import SEARCHES, Access, action, command, on_timer
from cogs.ui.screen import ACCENT, GOOD, Screen
from cogs.ui.text import countdown, plain, team_title
from cogs.voice import move_members

if TYPE_CHECKING:
    from cogs.client import PugBot

_NO_MOVE = (
    "No move would help. Captains, locked or immune players and those already moved stay where they are."
)


@dataclass(frozen=True)
class DiscordMembers:
    guild: discord.Guild | None

    def voice_channel(self, user_id: int) -> int | None:
        member = self.guild.get_member(user_id) if self.guild else None
        return member.voice.channel.id if member and member.voice and member.voice.channel else None

    async def has_role(self, user_id: int, role_id: int) -> bool:
        """When Discord can't say, the answer is yes: better a lesser move than a forbidden one."""
        if self.guild is None or role_id == self.guild.id:
            return True
        try:
            # With no members intent, the roles in the cache go out of date.
            return (await self.guild.fetch_member(user_id)).get_role(role_id) is not None
        except discord.HTTPException as error:
            return not isinstance(error, discord.NotFound)


@command("stacked", "See each team's skill and the gap between them", Access.EVERYONE)
async def stacked_command(ctx: Context) -> None:
    report = await stacking.read_report(ctx.guild, await ctx.match_id())
    game, figures = report.game, await ctx.sees_ratings()
    embed = discord.Embed(
        title=f"Match {report.match.number} is {'even' if report.even else 'uneven'}",
        description=plain(_state(report, figures)),
        colour=GOOD if report.even else ACCENT,
    )
    for side in (0, 1):
        bots = [counted(report.bots[side], "bot")] if report.bots[side] else []
        lines = [listing([counted(report.tilt.heads[side], "player"), *bots])]
        if figures:
            figure = f"**{game.number(report.tilt.strengths[side])}** {plain(game.unit)}"
            lines.insert(0, f"{'Total' if game.everyone_plays else 'Mean'} {figure}")
        embed.add_field(name=team_title(side + 1), value="\n".join(lines))
    skill = [f"{game.number(report.margin.skill)} {game.unit}"] if figures else []
    margin = listing([*skill, counted(report.margin.heads, "player")])
    embed.set_footer(text=f"Margin: {margin}. The watch is {'on' if report.watched else 'off'}.")
    offer = not report.even and await ctx.may(Access.HOST)
    await ctx.reply(
        Screen(embed=embed, rows=[[unstack(report.match.id).button("Unstack", ButtonStyle.primary)] * offer])
    )


@command("unstack", "Even the teams now, with the fewest moves", Access.HOST, limit=SEARCHES)
async def unstack_command(ctx: Context) -> None:
    await unstack.callback(ctx, await ctx.match_id())


@action("live.unstack", Access.HOST, limit=SEARCHES)
async def unstack(ctx: Context, match_id: int) -> None:
    report = await stacking.unstack_now(ctx.guild, match_id, DiscordMembers(ctx.bot.get_guild(ctx.guild.id)))
    if report.moves:
        await _announce_moves(ctx.bot, ctx.guild, report)
        await ctx.done(
            f"Unstacked match {report.match.number}: moved {listing(p.person.name for p in report.moves)}."
        )
    else:
        verdict = "The teams are already within the margin, so nobody moves." if report.even else _NO_MOVE
        await ctx.reply(f"{_state(report, await ctx.sees_ratings())} {verdict}")


async def _look(bot: "PugBot", guild: Guild, timer: Timer) -> None:
    verdict = await watch.look(guild, timer, DiscordMembers(bot.get_guild(guild.id)))
    if verdict is None:
        return
    report = verdict.report
    uneven = f"**Match {report.match.number} is uneven.** {plain(_state(report, not report.hide_ratings))}"
    if verdict.step is Step.MOVED:
        await _announce_moves(bot, guild, report)
    elif verdict.moves_at:
        heading = f"⚠️ {uneven}\nUnless it evens out, these moves happen {countdown(verdict.moves_at)}:"
        await direct(bot, report.channel_id, report.game, heading, report.moves)
    elif verdict.step is Step.CALLED_OFF:
        why = "has evened out" if report.even else "stays as it is"
        await bot.panels.announce(
            report.channel_id, Screen(f"✅ Match {report.match.number} {why}. Nobody moves.")
        )
    else:
        await bot.panels.announce(report.channel_id, Screen(f"⚖️ {uneven} {_NO_MOVE}"))


check_due = on_timer(watch.CHECK_TIMER)(_look)
move_due = on_timer(stacking.MOVE_TIMER)(_look)


async def _announce_moves(bot: "PugBot", guild: Guild, report: Report) -> None:
    bot.panels.redraw(guild, report.match)
    await direct(
        bot,
        report.channel_id,
        report.game,
        f"⚖️ **Match {report.match.number} is unstacked.** Switch sides in the game now:",
        report.moves,
        f"{plain(_state(report, not report.hide_ratings))} A forced move never costs you a loss or rating.",
        *map(plain, await _move_in_voice(bot.get_guild(guild.id), report)),
    )


async def _move_in_voice(guild: discord.Guild | None, report: Report) -> list[str]:
    """Returns what went wrong."""
    if guild is None or report.voice is None:
        return []
    channels = {1: report.voice.team_one, 2: report.voice.team_two}
    targets = {p.person.discord_id: channels[p.team] for p in report.moves if p.person.discord_id}
    return (await move_members(guild, targets)).problems


def _state(report: Report, figures: bool) -> str:
    game, tilt = report.game, report.tilt
    heads = f"It is {tilt.heads[0]} v {tilt.heads[1]}"
    if figures and game.number(tilt.gap) != game.number(0):
        return f"{heads}, and Team {tilt.stronger} is ahead by {game.number(tilt.gap)} {game.unit}."
    if tilt.gap > report.margin.skill:
        return f"{heads}, and Team {tilt.stronger} is the stronger."
    return f"{heads}, and the teams are {'level' if figures else 'close'} in {game.unit}."
