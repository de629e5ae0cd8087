"""Reporting a result and its score, and the result panel."""

import discord
from discord import ButtonStyle

from bot.guilds.scope import Guild
from bot.matches import results
from bot.matches.score import Score, describe, parse_score
from bot.matches.state import Status
from bot.matches.teams import MatchRef
from bot.matches.view import MatchView
from cogs.draft.start import start as start_draft
from cogs.match import corrections, teams
from cogs.match.voice import move_back_button
from cogs.ui.context import Context
from cogs.ui.handlers import Access, action, command, paints
from cogs.ui.screen import GOOD, MUTED, Item, Screen
from cogs.ui.text import fit, name, plain, team_title


@action("result.win", Access.HOST)
async def win(ctx: Context, match_id: int, revision: int, winner: int) -> None:
    match = await results.record(ctx.guild, match_id, revision, winner, ctx.actor)
    ctx.redraw(match)
    await ctx.redraw_all()
    await ctx.log(_recorded(match, winner, None))


@command(
    "win", "Record the open match's result", Access.HOST, team=corrections.WINNER, score=corrections.SCORE
)
async def win_command(ctx: Context, team: int, score: str | None = None) -> None:
    points = parse_score(score)
    match = await results.record(ctx.guild, await ctx.match_id(), None, team, ctx.actor, points)
    await ctx.redraw_all(but=match.lobby_id)
    # Whoever types the result has lost sight of the panel, and wants its buttons next.
    await ctx.post(match)
    await ctx.done(_recorded(match, team, points))


def _recorded(match: MatchRef, winner: int, score: Score | None) -> str:
    return f"Recorded match {match.number}: {describe(winner, score)}."


@paints(Status.FINISHED, Status.VOIDED)
async def result_panel(guild: Guild, match: MatchView) -> Screen:
    void = match.status is Status.VOIDED
    embed = discord.Embed(
        title=f"Match {match.number} · {'void' if void else describe(match.winner, match.score)}",
        description=f"🗺️ {plain(match.map_name)}" if match.map_name else None,
        colour=MUTED if void else GOOD,
    )
    for number in (1, 2):
        trophy = " 🏆" * (not void and match.winner == number)
        players = [name(seat.name, 16) for seat in match.seats if seat.team == number and seat.credited]
        embed.add_field(name=team_title(number) + trophy, value=fit(players, separator=", ") or "—")
    if void:
        embed.set_footer(text="It counts for nothing. /match correct gives it a result again.")
        return Screen(embed=embed, rows=[_next_match(match)])
    undo = corrections.undo(match.id, match.revision).button("Undo")
    return Screen(
        embed=embed,
        rows=[[*_next_match(match), undo], [corrections.score_select(match)], move_back_button(match)],
    )


def _next_match(match: MatchView) -> list[Item]:
    if match.night.closed:
        return []
    return [
        teams.balance(match.night.lobby_id).button("Balance next", ButtonStyle.primary),
        start_draft(match.night.lobby_id).button("Draft next"),
    ]
