"""The forms that change a tournament's teams: swaps, captains and names."""

from bot.config.guild import Audience
from bot.errors import UserError
from bot.tournaments import editing
from bot.tournaments.editing import MAX_TEAM_NAME
from bot.views.tournament import read_tournament
from cogs.ui.context import Context
from cogs.ui.forms import Field
from cogs.ui.handlers import SEARCHES, Access, Limit, action
from cogs.ui.screen import Item


def host_buttons(tournament_id: int) -> list[Item]:
    return [ask_to_swap(tournament_id).button("Swap"), ask_for_captains(tournament_id).button("Captains")]


@action("tournament.swap.ask", Access.HOST)
async def ask_to_swap(ctx: Context, tournament_id: int) -> None:
    fields = [
        Field(
            "first", "Player", "As on the panel. /tournament swap suggests names as you type", required=True
        ),
        Field("second", "Swap with", "Another player, or a substitute", required=True),
    ]
    await ctx.show_form(swap(tournament_id).form("Swap two players", fields))


@action("tournament.swap", Access.HOST)
async def swap(ctx: Context, tournament_id: int) -> None:
    await ctx.done(await editing.swap(ctx.guild, tournament_id, ctx.answer("first"), ctx.answer("second")))


@action("tournament.captains.ask", Access.HOST)
async def ask_for_captains(ctx: Context, tournament_id: int) -> None:
    view = await read_tournament(ctx.guild, tournament_id, Audience.PLAYERS)
    named = "\n".join(m.name for team in view.teams for m in team.members if m.named_captain)
    hint = "One on each line. If two are on one team, the teams are made again"
    if view.started or view.teams_given:
        hint = "One on each line, and at most one from each team"
    field = Field("captains", "Captains", hint, value=[named], max_length=4000)
    await ctx.show_form(name_captains(tournament_id).form("Name the captains", [field]))


@action("tournament.captains", Access.HOST, limit=SEARCHES)
async def name_captains(ctx: Context, tournament_id: int) -> None:
    names = [name for line in ctx.answer("captains").splitlines() for name in line.split(",") if name.strip()]
    if await editing.name_captains(ctx.guild, tournament_id, names):
        await ctx.done("Named the captains, and made the teams again so that each has their own.")
    else:
        await ctx.done("Named the captains.")


@action("tournament.name.ask", Access.EVERYONE)
async def ask_for_name(ctx: Context, tournament_id: int) -> None:
    own = await editing.own_team(ctx.guild, tournament_id, ctx.actor)
    fields = [Field("name", "New name", required=True, max_length=MAX_TEAM_NAME)]
    if await ctx.may(Access.HOST):
        fields.insert(0, Field("team", "Team", "Its name or its number", value=[own or ""], required=True))
    elif own is None:
        raise UserError("Only a team's captain, or a host, can name it. The captains have a 👑.")
    await ctx.show_form(rename(tournament_id).form("Name a team", fields))


@action("tournament.name", Access.EVERYONE, limit=Limit("team names", 10, 60))
async def rename(ctx: Context, tournament_id: int) -> None:
    typed = ctx.answer("team") if await ctx.may(Access.HOST) else ""
    was, now = await editing.rename(ctx.guild, tournament_id, ctx.answer("name"), typed or ctx.actor)
    await ctx.done(f"{was} is now called {now}.")
