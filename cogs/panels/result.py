"""What is left of the teams panel once its match is over."""

import discord
from discord import ButtonStyle

from bot.lobbies.rotation import Forecast
from bot.matches.state import Status
from bot.panels import Follows
from bot.views.match import MatchView
from cogs.draft.start import start as start_draft
from cogs.match import corrections, teams
from cogs.panels.host_menu import host_menu_button
from cogs.panels.next_match import plays_next, queue_buttons
from cogs.panels.series import series_after
from cogs.queue.roles import call_for_volunteers
from cogs.tournament import matches as tournament
from cogs.ui.screen import GOOD, MUTED, Item, Screen
from cogs.ui.text import fit, name, plain, team_title


def result_panel(match: MatchView) -> Screen:
    void = match.status is Status.VOIDED
    played_on = [f"🗺️ {plain(match.map_name)}"] if match.map_name else []
    embed = discord.Embed(
        title=plain(f"Match {match.number} · {'void' if void else match.result}"),
        description="\n".join([*played_on, *series_after(match)]) or None,
        colour=MUTED if void else GOOD,
    )
    for number in (1, 2):
        trophy = " 🏆" if match.winner == number and not void else ""
        players = [
            name(seat.name, 16) for seat in match.seats if seat.team == number and seat.state.gets_result
        ]
        embed.add_field(
            name=team_title(number, match.team_name(number)) + trophy,
            value=fit(players, separator=", ") or "—",
        )
    if match.leg:
        embed.description = "\n".join(filter(None, [f"🏟️ {match.leg.fixture.title}", embed.description]))
    if void:
        embed.set_footer(text="It counts for nothing. /match correct gives it a result again.")
    return _with_controls(match, embed)


def cancelled_panel(match: MatchView) -> Screen:
    embed = discord.Embed(title=f"Match {match.number} · cancelled", colour=MUTED)
    if not match.lobby.closed:
        embed.description = "Everyone keeps their place."
    return _with_controls(match, embed)


def _with_controls(match: MatchView, embed: discord.Embed) -> Screen:
    """The newest match leads on to the next, the latest result can be mended, and the rest are history."""
    lobby_id = match.lobby.id
    if match.lobby.in_tournament:
        return Screen(embed=embed, rows=_in_tournament(match))
    undo = [corrections.undo(match.id, match.revision).button("Undo")] if match.is_latest_result else []
    rows: list[list[Item]] = [undo]
    if match.is_newest:
        free = Forecast.for_free_players(match.lobby)
        call, volunteers = call_for_volunteers(lobby_id, free)
        embed.add_field(name="Plays next", value=fit([plays_next(match.lobby, free), *call]), inline=False)
        rows = [
            # A message has five rows, and a row five buttons.
            [*queue_buttons(lobby_id), *volunteers[:2]],
            _next_match(match),
            [*undo, host_menu_button(lobby_id, match.id)],
        ]
    if match.is_latest_result:
        rows.append([corrections.score_select(match)])
    follows = Follows.QUEUE if match.is_newest else Follows.LOBBY if any(rows) else Follows.NOTHING
    return Screen(embed=embed, rows=rows, follows=follows)


def _in_tournament(match: MatchView) -> list[list[Item]]:
    """Its matches end in any order and their scores break ties, so each result can still be mended."""
    if not match.leg or match.status is not Status.FINISHED:
        return []
    undo = corrections.undo(match.id, match.revision).button("Undo")
    menu = host_menu_button(match.lobby.id, match.id)
    return [[tournament.standings_button(match.leg), undo, menu], [corrections.score_select(match)]]


def _next_match(match: MatchView) -> list[Item]:
    return [
        teams.balance(match.lobby.id).button("Balance next", ButtonStyle.primary),
        start_draft(match.lobby.id).button("Draft next"),
        *_same_teams(match),
    ]


def _same_teams(match: MatchView) -> list[Item]:
    if match.status is Status.CANCELLED or match.leg:
        return []
    goes_on = match.series and not match.series.over
    return [teams.rematch(match.id).button("Next map" if goes_on else "Rematch")]
