"""/stacked, /unstack, and the watch's announcements."""

from dataclasses import dataclass

import discord

from balancer.text import listing
from bot.live import stacking, watch
from bot.live.stacking import Report
from bot.live.watch import Step
from cogs.live.notices import direct
from cogs.ui.context import Context, GuildContext, TimerContext
from cogs.ui.failures import DISCORD_FAILURES
from cogs.ui.handlers import SEARCHES, Access, action, on_timer
from cogs.ui.screen import Screen
from cogs.ui.text import countdown, plain
from cogs.ui.voice import move_members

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
        except DISCORD_FAILURES as error:
            return not isinstance(error, discord.NotFound)


@action("live.unstack", Access.HOST, limit=SEARCHES)
async def unstack(ctx: Context, match_id: int) -> None:
    report = await stacking.unstack_now(ctx.guild, match_id, DiscordMembers(ctx.bot.get_guild(ctx.guild.id)))
    if report.moves:
        await _announce_moves(ctx, report)
        await ctx.done(
            f"Unstacked match {report.match.number}: moved {listing(p.person.name for p in report.moves)}."
        )
    else:
        verdict = "The teams are already within the margin, so nobody moves." if report.even else _NO_MOVE
        await ctx.reply(f"{tilt_in_words(report)} {verdict}")


@on_timer(watch.CHECK_TIMER, stacking.MOVE_TIMER)
async def look_at_match(ctx: TimerContext) -> None:
    members = DiscordMembers(ctx.bot.get_guild(ctx.guild.id))
    verdict = await watch.look(ctx.guild, ctx.subject_id, members, was_warned=ctx.kind == stacking.MOVE_TIMER)
    if verdict is None:
        return
    report = verdict.report
    uneven = f"**Match {report.match.number} is uneven.** {plain(tilt_in_words(report))}"
    if verdict.step is Step.MOVED:
        await _announce_moves(ctx, report)
    elif verdict.moves_at:
        heading = f"⚠️ {uneven}\nUnless it evens out, these moves happen {countdown(verdict.moves_at)}:"
        await direct(ctx, report.channel_id, report.game, heading, report.moves)
    elif verdict.step is Step.CALLED_OFF:
        why = "has evened out" if report.even else "stays as it is"
        await ctx.announce(report.channel_id, Screen(f"✅ Match {report.match.number} {why}. Nobody moves."))
    else:
        await ctx.announce(report.channel_id, Screen(f"⚖️ {uneven} {_NO_MOVE}"))


async def _announce_moves(ctx: GuildContext, report: Report) -> None:
    await direct(
        ctx,
        report.channel_id,
        report.game,
        f"⚖️ **Match {report.match.number} is unstacked.** Switch sides in the game now:",
        report.moves,
        f"{plain(tilt_in_words(report))} A forced move never costs you a loss or rating.",
        *map(plain, await _move_in_voice(ctx.bot.get_guild(ctx.guild.id), report)),
    )


async def _move_in_voice(guild: discord.Guild | None, report: Report) -> list[str]:
    """Returns what went wrong."""
    if guild is None or report.voice is None:
        return []
    channels = {1: report.voice.team_one, 2: report.voice.team_two}
    targets = {p.person.discord_id: channels[p.team] for p in report.moves if p.person.discord_id}
    return (await move_members(guild, targets)).problems


def tilt_in_words(report: Report) -> str:
    game, figures = report.game, report.figures
    heads = f"It is {report.heads[0]} v {report.heads[1]}"
    if figures and game.number(figures.gap) != game.number(0):
        ahead = report.match.team_name(1 if figures.strengths[0] > figures.strengths[1] else 2)
        return f"{heads}, and {ahead} is ahead by {game.number(figures.gap)} {game.unit}."
    if report.stronger:
        return f"{heads}, and {report.match.team_name(report.stronger)} is the stronger."
    return f"{heads}, and the teams are {'level' if figures else 'close'} in {game.unit}."
