"""The mean and spread of a roster's declared ranks."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from statistics import fmean

import numpy as np
from sqlalchemy import Text, bindparam, cast, select

from balancer.game import Game
from bot.db.tables.roster import PlayerRow, PlayerStatus
from bot.guilds.scope import Tx

# A larger roster is sampled, which keeps /balance quick and is off by a twentieth of a spread or so.
SAMPLE = 500
# Ordering by id times this, modulo that, scatters the sample evenly over the roster.
_STRIDE, _MODULUS = 40503, 65537
_PROFILES = (
    select(PlayerRow.profiles)
    .where(PlayerRow.guild_id == bindparam("guild"), PlayerRow.status == PlayerStatus.ON_ROSTER)
    .where(cast(PlayerRow.profiles, Text).contains(bindparam("family")))
    .order_by(PlayerRow.id * _STRIDE % _MODULUS, PlayerRow.id)
    .limit(SAMPLE)
)


@dataclass(frozen=True)
class Community:
    mean: float
    spread: float

    def at(self, deviations: float) -> float:
        """The skill that lies this many standard deviations above the mean."""
        return self.mean + deviations * self.spread


def community_of(game: Game, players: Iterable[tuple[Sequence[str], Mapping[str, float]]]) -> Community:
    """From each player's willing roles and ranks. Those with no rank are left out."""
    keys = {role: [rank.key for rank in game.ranks_for(role)] for role in game.role_names}
    skill, means = cache(game.skill), []
    for roles, ranks in players:
        known = []
        for order in [keys[role] for role in roles if role in keys] or keys.values():
            for key in order:
                if key in ranks:
                    known.append(skill(ranks[key]))
                    break
        if known:
            means.append(sum(known) / len(known))
    if not means:
        return Community(game.skill(game.default_rank), game.typical_spread)
    spread = float(np.std(means))
    # Where everyone declares the same, results still need a scale to be shown on.
    return Community(fmean(means), spread if spread > game.typical_spread / 100 else game.typical_spread)


async def load_community(tx: Tx, game: Game) -> Community:
    stored = await tx.rows(_PROFILES, guild=tx.guild_id, family=f'"{game.family}"')
    profiles = (by_family.get(game.family, {}) for (by_family,) in stored)
    return community_of(game, ((p.get("roles", ()), p.get("ranks", {})) for p in profiles))
