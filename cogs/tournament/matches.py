"""What a tournament adds to the panels of its matches."""

from balancer.text import listing
from bot.views.match import MatchView
from bot.views.tournament import LegView
from cogs.tournament import rulings, standings, words
from cogs.ui.screen import Item
from cogs.ui.text import name


def stage_line(leg: LegView) -> str:
    return f"🏟️ **{words.stage(leg.fixture)}**"


def who_reports(match: MatchView, leg: LegView) -> str:
    playing = [seat for seat in match.team(1) + match.team(2) if seat.player.id in leg.captains]
    able = [name(seat.name, 16) for seat in playing if seat.player.confirmed_account]
    if len(able) < 2:
        return "🗳️ Afterwards, a host presses who won."
    return f"🗳️ Afterwards, the captains {listing(able)} both press who won, or a host does."


def standings_button(leg: LegView) -> Item:
    return standings.show(leg.tournament_id).button("Standings")


def manage_button(leg: LegView) -> Item:
    return rulings.manage(leg.tournament_id).button("Tournament")
