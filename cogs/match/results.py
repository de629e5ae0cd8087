"""Reporting a result, the result panel, and Undo."""

import discord
from discord import ButtonStyle

from bot.guilds.scope import Guild
from bot.matches import results
from bot.matches.state import DRAW, Status
from bot.matches.view import MatchView
from cogs.match import teams
from cogs.ui.context import Context
from cogs.ui.handlers import Access, Option, action, command, paints
from cogs.ui.options import TEAMS
from cogs.ui.screen import GOOD, MUTED, Screen
from cogs.ui.text import fit, name, team_title


def verdict(winner: int | None) -> str:
    return "a draw" if winner == DRAW else f"Team {winner} won"


@action("result.win", Access.HOST)
async def win(ctx: Context, match_id: int, revision: int, winner: int) -> None:
    await ctx.log(await _record(ctx, match_id, revision, winner))


@command(
    "win",
    "Record the open match's result",
    Access.HOST,
    team=Option("Who won", choices=[*TEAMS, ("Draw", DRAW)]),
)
async def win_command(ctx: Context, team: int) -> None:
    await ctx.done(await _record(ctx, await ctx.match_id(), None, team))


async def _record(ctx: Context, match_id: int, revision: int | None, winner: int) -> str:
    match = await results.record(ctx.guild, match_id, revision, winner, ctx.actor)
    ctx.redraw(match)
    await ctx.redraw_all()
    return f"Recorded match {match.number}: {verdict(winner)}."


@action("result.undo", Access.HOST)
async def undo(ctx: Context, match_id: int, revision: int) -> None:
    await _undo(ctx, match_id, revision)


@command("undo", "Take back the last result", Access.HOST)
async def undo_command(ctx: Context) -> None:
    await _undo(ctx, await results.last_result(ctx.guild, ctx.channel_id), None)


async def _undo(ctx: Context, match_id: int, revision: int | None) -> None:
    undone = await results.undo(ctx.guild, match_id, revision)
    ctx.redraw(undone.match)
    await ctx.redraw_all()
    then = (
        "It is open again."
        if undone.reopened
        else "The night has moved on, so it is void; /match correct gives it a result."
    )
    await ctx.done(f"Took back the result of match {undone.match.number}. {then}")


@paints(Status.FINISHED, Status.VOIDED)
async def result_panel(guild: Guild, match: MatchView) -> Screen:
    void = match.status is Status.VOIDED
    embed = discord.Embed(
        title=f"Match {match.number} · {'void' if void else verdict(match.winner)}",
        colour=MUTED if void else GOOD,
    )
    for number in (1, 2):
        trophy = " 🏆" * (not void and match.winner == number)
        players = [name(seat.name, 16) for seat in match.seats if seat.team == number and seat.credited]
        embed.add_field(name=team_title(number) + trophy, value=fit(players, separator=", ") or "—")
    controls = (
        []
        if match.night.closed
        else [teams.balance(match.night.lobby_id).button("Balance next", ButtonStyle.primary)]
    )
    if not void:
        controls.append(undo(match.id, match.revision).button("Undo"))
    return Screen(embed=embed, rows=[controls])
