"""A match's alternative: the fairer teams that only the rotation forbids."""

from balancer.alternative import Alternative
from bot.config.alternative import StoredAlternative
from bot.db.tables.matches import MatchRow
from bot.lobbies.lobby import Lobby


def keep_alternative(match: MatchRow, found: Alternative | None) -> None:
    match.alternative = None
    if found:
        teams = tuple(tuple((seat.player_id, seat.role) for seat in team) for team in found.teams)
        match.alternative = StoredAlternative(**vars(found) | {"teams": teams}, revision=match.revision)


def on_offer(lobby: Lobby, match: MatchRow) -> StoredAlternative | None:
    """None once the teams have changed, or anyone whom it concerns is gone or has dropped their role."""
    offer = match.alternative
    if offer is None or offer.revision != match.revision or offer.outgoing not in lobby.entries:
        return None
    seats = (seat for team in offer.teams for seat in team)
    able = all(lobby.is_available(i, match) and role in lobby.roles_of(lobby.entries[i]) for i, role in seats)
    return offer if able else None
