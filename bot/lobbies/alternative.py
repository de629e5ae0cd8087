"""Keeping a match's alternative: the fairer teams that only the rotation forbids."""

from balancer.alternative import Alternative
from bot.config.alternative import StoredAlternative
from bot.db.tables.matches import MatchRow
from bot.lobbies.night import Night


def stored_alternative(found: Alternative | None, revision: int) -> StoredAlternative | None:
    if found is None:
        return None
    one, two = (tuple((seat.player_id, seat.role) for seat in team) for team in found.teams)
    return StoredAlternative(**vars(found) | {"teams": (one, two)}, revision=revision)


def on_offer(night: Night, match: MatchRow) -> StoredAlternative | None:
    """None once the teams have changed, or anyone whom it concerns is gone or has dropped their role."""
    offer = match.alternative
    if offer is None or offer.revision != match.revision or offer.outgoing not in night.attendees:
        return None
    willing = {(i, role) for i, a in night.attendees.items() if a.available for role in a.roles}
    return offer if all(willing.issuperset(team) for team in offer.teams) else None
