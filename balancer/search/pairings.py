"""For one role, the ways to set a squad of one team's players against a squad of the other's."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from math import inf

import numpy as np
from numpy.typing import NDArray

from balancer.factors import Floats, Ints
from balancer.search.space import Space

# A bit for each player.
Masks = NDArray[np.uint64]
MASK_BITS = 64


@dataclass(frozen=True)
class Pairings:
    """Sorted by the gap between the two squads' mean SR."""

    gaps: Floats
    masks: Masks
    # Indexed by team and pairing.
    squads: Ints
    # Every pairing with a gap below this is listed.
    horizon: float


class Squads:
    """Every set of players who could fill one team's seats in a role, sorted by mean SR."""

    def __init__(self, space: Space, role: str, willing: list[int], *, by_sr: bool) -> None:
        seats = space.problem.game.seats[role]
        members = _subsets(len(willing), seats)
        players = [space.players[index] for index in willing]
        means = np.array([player.sr[role] * by_sr for player in players])[members].sum(axis=0) / seats
        # Shuffled first, or equal squads that sort side by side would nearly all share a player.
        order = space.rng.permutation(len(means))
        order = order[means[order].argsort(kind="stable")]
        members = members.take(order, axis=1)
        self.means: Floats = means[order]
        # Indexed by seat and squad.
        self.players: Ints = np.array(willing)[members]
        self.entries: Ints = np.array([space.entries_of[index][role] for index in willing])[members]
        self.masks: Masks = (np.uint64(1) << self.players.astype(np.uint64)).sum(axis=0)
        # For each team, the players locked to the other.
        self.barred = [sum(1 << i for i in willing if space.players[i].lock_team == team) for team in (2, 1)]

    def pairings(self, usable: Ints, most: int, required: int, *, both_ways: bool) -> Pairings:
        """Pair each usable squad with its nearest, about `most` in all, to seat the required players."""
        count, means = len(usable), self.means[usable]
        if count < 2:
            return Pairings(means[:0], self.masks[:0], np.empty((2, 0), dtype=np.intp), inf)
        width = count - 1 if count * (count - 1) <= 2 * most else max(1, most // count)
        squads = usable[_neighbours(count, width)]
        weaker, stronger = self.masks[squads]
        masks = weaker | stronger
        legal = (weaker & stronger) == 0
        if required:
            legal &= (masks & required) == required
        (kept,) = legal.nonzero()
        weaker_mean, stronger_mean = self.means[squads.take(kept, axis=1)]
        gaps = stronger_mean - weaker_mean
        order = gaps.argsort()
        kept = kept[order]
        gaps, masks, squads = gaps[order], masks[kept], squads.take(kept, axis=1)
        if both_ways:
            gaps, masks, turned = gaps.repeat(2), masks.repeat(2), squads.repeat(2, axis=1)
            turned[:, 1::2] = squads[::-1]
            squads = turned
        if any(self.barred):
            one, two = self.masks[squads]
            (kept,) = ((one & self.barred[0]) | (two & self.barred[1]) == 0).nonzero()
            gaps, masks, squads = gaps[kept], masks[kept], squads.take(kept, axis=1)
        horizon = inf if width == count - 1 else (means[width + 1 :] - means[: -width - 1]).min()
        return Pairings(gaps, masks, squads, float(horizon))


@lru_cache(maxsize=64)
def _subsets(count: int, size: int) -> NDArray[np.int8]:
    return np.array(list(combinations(range(count), size)), dtype=np.int8).T.copy()


def _neighbours(count: int, width: int) -> Ints:
    """Every (i, j) with i < j <= i + width, as two rows."""
    first = np.arange(count)
    partners = np.minimum(count - 1 - first, width)
    ends = partners.cumsum()
    pairs = np.empty((2, ends[-1]), dtype=np.intp)
    pairs[0] = first.repeat(partners)
    pairs[1] = np.arange(ends[-1]) + (first + 1 + partners - ends).repeat(partners)
    return pairs
