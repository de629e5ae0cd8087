"""Players' ratings as one figure each, for lists and charts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from balancer.game import Game
from balancer.ratings import Entrant, Ratings
from bot.roster.player import Profile


@dataclass(frozen=True)
class Rated:
    """Means over the roles that the player is willing to play, without the host's modifier."""

    rating: float
    # None for a player with no rank in those roles.
    declared: float | None
    deviation: float
    matches: int
    provisional: bool


def rate(game: Game, ratings: Ratings, mean: float, players: Sequence[tuple[int, Profile]]) -> list[Rated]:
    entrants = []
    for player_id, profile in players:
        ranks = (game.rank_in(role, profile.ranks) for role in game.role_names)
        entrants.append(Entrant(player_id, tuple(game.skill(r[1]) if r else math.nan for r in ranks), mean))
    rated = []
    for (_, profile), entrant, estimate in zip(players, entrants, ratings.estimates(entrants), strict=True):
        willing = [game.role_names.index(role) for role in profile.roles_in(game) or game.role_names]
        ranked = [role for role in willing if not math.isnan(entrant.ranks[role])]
        rating = fmean(estimate.skill[role] for role in ranked or willing)
        declared = fmean(entrant.ranks[role] for role in ranked) if ranked else None
        rated.append(Rated(rating, declared, estimate.deviation, estimate.matches, estimate.provisional))
    return rated
