"""Exact search for games in which each player has one role, and only their side is to be chosen.

The players are split into two halves, and every placing of each half is listed. A line-up is one
placing from each, joined where the head counts add up and the gaps in skill nearly cancel.
"""

from collections import Counter
from contextlib import suppress
from math import inf, prod

import numpy as np

from balancer.factors import Floats, Ints
from balancer.search.sieve import LARGEST_TABLE, Lookup, OutOfBudget, Sieve, ranges
from balancer.search.space import Best, Sides, Space
from balancer.seating import Mask

BENCH = 2
MOST_PLACINGS = 2**16
# The placings of 22 players, few enough to try them all if it comes to that.
ALWAYS_PROVEN = 2**22
FIRST_ROUND = 4000
# A lobby too large to search whole is searched a part at a time, with the others held in place.
PART_PLACINGS = 2**12
FEWEST_PARTS = 3
MOST_PARTS = 10
PART_BUDGET = 6_000_000

# Where each player may go: side 0, side 1 or the bench.
Choices = list[list[int]]


def search_by_halves(sieve: Sieve) -> bool:
    """Improve on the best line-up, and say whether it is now proven. May raise OutOfBudget."""
    best, space = sieve.best, sieve.best.space
    choices = [
        [side for side in (0, 1) if player.lock_team in (None, side + 1)] + [BENCH] * (not certain)
        for player, certain in zip(space.players, space.certain, strict=True)
    ]
    if space.mirrored and any(space.certain):
        # A line-up and its mirror image score alike, so one player can stay where they are.
        anchor = space.certain.index(True)
        choices[anchor] = [_placing(best)[anchor]]
    tallies = len(space.scorer.table) + len(space.problem.game.minimums) + 1
    most = min(MOST_PLACINGS, LARGEST_TABLE // (2 * tallies))
    placings = prod(map(len, choices))
    if placings <= ALWAYS_PROVEN:
        sieve.budget = inf
    if placings <= max(most * most // 2, ALWAYS_PROVEN):
        _Halves(sieve, choices).search()
        return True
    for parts in range(1, MOST_PARTS + 1):
        part = [[side] for side in _placing(best)]
        placings = 1
        for player in space.lots.sample(range(len(part)), len(part)):
            placings *= len(choices[player])
            if placings <= min(most, PART_PLACINGS) ** 2:
                part[player] = choices[player]
        sieve.budget = sieve.work + PART_BUDGET
        with suppress(OutOfBudget):
            _Halves(sieve, part).search()
        if not sieve.reach() or (parts >= FEWEST_PARTS and sieve.settled()):
            break
    return False


def _placing(best: Best) -> list[int]:
    """Where each player is in the best line-up, or in a legal one."""
    space = best.space
    placing = [BENCH] * len(space.players)
    for side, entries in enumerate(best.sides or space.sides_of(range(len(space.places)))):
        for entry in entries:
            placing[space.entries[entry][0]] = side
    return placing


class _Halves:
    def __init__(self, sieve: Sieve, choices: Choices) -> None:
        self.sieve, self.choices = sieve, choices
        space = self.space = sieve.best.space
        # Here a player has one entry, with the same index. Head counts for minimums follow the tallies.
        reserved = Counter((place.role, place.team - 1) for place in space.places if place.role)
        roles = list(dict.fromkeys(role for role, _ in reserved))
        self.minimums = np.array([[[reserved[role, side]] for side in (0, 1)] for role in roles])
        tallies = np.vstack(
            [space.scorer.table, *([own == role for _, own in space.entries] for role in roles)]
        )
        codes = _codes(space, choices)
        self.halves: list[list[int]] = [[], []]
        for player in sorted(range(len(choices)), key=lambda player: len(choices[player])):
            min(self.halves, key=lambda half: prod(len(choices[p]) for p in half)).append(player)
        (left, left_keys), (right, right_keys) = (self._list(half, tallies, codes) for half in self.halves)
        self.counts = len(left_keys), len(right_keys)
        self.table = np.hstack([totals[:, side] for totals in (left, right) for side in (0, 1)])
        self.left_gaps, self.right_gaps = self._signed_gaps(left), self._signed_gaps(right)
        by_gap = self.right_gaps.argsort()
        self.sorted_gaps = self.right_gaps[by_gap]
        self.lookup = Lookup(right_keys[by_gap])
        self.rights = by_gap[self.lookup.order]
        # Largest gap first, so that the searches for their partners run through memory in order.
        self.lefts = self.left_gaps.argsort()[::-1]
        target = sum(codes[player][side] for player, side in enumerate(_placing(sieve.best)))
        # The key and the gap of each left placing's ideal partner.
        self.wanted, self.aims = target - left_keys[self.lefts], -self.left_gaps[self.lefts]

    def _list(self, half: list[int], tallies: Floats, codes: list[list[int]]) -> tuple[Floats, Ints]:
        """The totals and the key of every placing of these players, the first varying fastest."""
        totals, keys = np.zeros((len(tallies), 2, 1)), np.zeros(1, dtype=np.intp)
        for player in half:
            count, sides = len(keys), self.choices[player]
            totals = np.concatenate([totals] * len(sides), axis=2)
            keys = np.concatenate([keys + codes[player][side] for side in sides])
            for number, side in enumerate(sides):
                if side != BENCH:
                    totals[:, side, number * count : (number + 1) * count] += tallies[:, player, None]
        return totals, keys

    def _signed_gaps(self, totals: Floats) -> Floats:
        lead = self.sieve.lead
        if lead is None:
            return np.zeros(totals.shape[2])
        one, two = totals[lead.rows.start] / (self.space.scorer.sizes if lead.name == "team_gap" else 1)
        return np.asarray(one - two)

    def _position(self, offset: float) -> Ints:
        """For each placing of the left half, where its partners' gaps pass the one that cancels its own."""
        self.sieve.spend(100 * len(self.aims))
        return self.lookup.position(self.wanted, self.sorted_gaps.searchsorted(self.aims + offset))

    def search(self) -> None:
        first, last = (self.lookup.position(self.wanted, rank) for rank in (0, len(self.rights)))
        low = high = self._position(0)
        radius = float(self.sorted_gaps.std()) * FIRST_ROUND / max(int((last - first).sum()), 1)
        while (nearest := self._nearest(low - 1, low > first, high, high < last)) < self.sieve.reach():
            # A little more than the nearest, which rounding could otherwise leave out for ever.
            radius = max(min(radius, self.sieve.reach()), nearest * (1 + 1e-9) + 1e-7)
            lower, higher = np.minimum(self._position(-radius), low), np.maximum(self._position(radius), high)
            starts, stops = np.stack([lower, high], axis=1).ravel(), np.stack([low, higher], axis=1).ravel()
            for rows, picks in ranges(starts, stops, self.sieve.batch(2)):
                self._sift(self.lefts[rows // 2], self.rights[picks])
                if self.sieve.reach() <= nearest:
                    return
            low, high, radius = lower, higher, 4 * radius

    def _nearest(self, below: Ints, any_below: Mask, above: Ints, any_above: Mask) -> float:
        """The smallest gap among the line-ups not yet seen."""
        return min(
            float(np.abs(self.right_gaps[self.rights[next_in[some]]] - self.aims[some]).min(initial=inf))
            for next_in, some in ((below, any_below), (above, any_above))
        )

    def _sift(self, lefts: Ints, rights: Ints) -> None:
        self.sieve.spend(30 * len(lefts))
        left_count, right_count = self.counts
        gaps = np.abs(self.left_gaps[lefts] + self.right_gaps[rights])
        rights = rights + 2 * left_count
        groups = np.array([[lefts, lefts + left_count], [rights, rights + right_count]])
        if len(self.minimums):
            heads = self.table[-len(self.minimums) :].take(groups, axis=1).sum(axis=1)
            (kept,) = (heads >= self.minimums).all(axis=(0, 1)).nonzero()
            groups, gaps = groups.take(kept, axis=2), gaps[kept]
        self.sieve.sift(self.table, groups, gaps, self._sides_of)

    def _sides_of(self, groups: Ints) -> Sides:
        placed: list[list[int]] = [[], [], []]
        numbers = int(groups[0, 0]), int(groups[1, 0]) - 2 * self.counts[0]
        for half, number in zip(self.halves, numbers, strict=True):
            for player in half:
                number, choice = divmod(number, len(self.choices[player]))
                placed[self.choices[player][choice]].append(player)
        return placed[0], placed[1]


def _codes(space: Space, choices: Choices) -> list[list[int]]:
    """By player and side, numbers whose sum says how many are on side 0 and benched from each level."""
    free = Counter(
        level for level, sides in zip(space.turn, choices, strict=True) if sides[1:] and BENCH in sides
    )
    benched, unit = {}, len(choices) + 1
    for level, size in free.items():
        benched[level] = unit
        unit *= size + 1
    return [[1, 0, benched.get(level, 0)] for level in space.turn]
