"""Exact search for games with seats by role.

A line-up is one pairing for each role. Pairings that share no player are joined while their gaps
sum to at most a limit, and the limit widens until the gap alone costs more than the best score.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import comb, inf

import numpy as np
from numpy.typing import NDArray

from balancer.factors import Floats, Ints
from balancer.search.pairings import MASK_BITS, Masks, Pairings, Squads
from balancer.search.sieve import LARGEST_TABLE, Lookup, Sieve, ranges
from balancer.search.space import Sides, Space

FEW_SQUADS = 100
MOST_SQUADS = 20_000
# Pairings in all roles: the closest few at first, which is nearly always enough, and then more.
TIERS = (6_600, 120_000, 300_000)
CROWD = 18
LARGEST_KEY = 2**42
FIRST_ROUND = 60
ROUNDING = 1e-9


def search_by_role(sieve: Sieve) -> bool:
    """Improve on the best line-up, and say whether it is now proven. May raise OutOfBudget."""
    space = sieve.best.space
    # A larger lobby is searched among as many as a mask holds, which include a legal line-up.
    pool = range(min(len(space.players), MASK_BITS))
    willing = {role: [i for i in pool if role in space.entries_of[i]] for role in space.problem.game.seats}
    if max(map(len, willing.values())) > CROWD:
        # With so many to choose from, a perfect line-up is likely, and found sooner among a few.
        _search(sieve, {role: _shortlist(space, role, willing[role]) for role in willing}, TIERS[:1])
    return not sieve.reach() or (_search(sieve, willing, TIERS) and len(pool) == len(space.players))


def _shortlist(space: Space, role: str, willing: list[int]) -> list[int]:
    """Enough for a legal line-up, and then those who like the role most."""
    needed = [
        index
        for index in willing
        if space.certain[index] or (index < len(space.places) and space.places[index].role == role)
    ]
    keen = sorted(willing, key=lambda index: role not in space.players[index].roles[:2])
    return list(dict.fromkeys([*needed, *keen]))[: max(CROWD, len(needed))]


def _search(sieve: Sieve, willing: dict[str, list[int]], tiers: Sequence[int]) -> bool:
    space = sieve.best.space
    seats = space.problem.game.seats
    squads = {role: comb(len(willing[role]), seats[role]) for role in seats}
    numbers = sum(squads[role] * seats[role] for role in seats) * len(space.scorer.table)
    if len(space.places) > MASK_BITS or max(squads.values()) > MOST_SQUADS or numbers > LARGEST_TABLE:
        return False
    codes = _rotation_codes(space)
    if sum(codes) > LARGEST_KEY:
        return False
    join = _Join(sieve, {role: willing[role] for role in sorted(seats, key=squads.__getitem__)}, codes)
    return any(join.search(most // len(seats)) for most in tiers)


def _rotation_codes(space: Space) -> list[int]:
    """Numbers whose sum over a line-up's players says how many it seats from each level."""
    groups = [-1 - index if space.certain[index] else level for index, level in enumerate(space.turn)]
    code, unit = {}, 1
    for group, size in Counter(groups).items():
        code[group] = unit
        unit *= min(size, len(space.places)) + 1
    return [code[group] for group in groups]


@dataclass(frozen=True)
class _Partial:
    """Line-ups with their first few roles filled."""

    gaps: Floats
    masks: Masks
    # For each of those roles, each line-up's pairing.
    picks: list[Ints]

    def only(self, rows: Ints) -> "_Partial":
        return _Partial(self.gaps[rows], self.masks[rows], [picks[rows] for picks in self.picks])


class _Join:
    def __init__(self, sieve: Sieve, willing: dict[str, list[int]], codes: list[int]) -> None:
        self.sieve = sieve
        space = self.space = sieve.best.space
        by_sr = self.sieve.lead is not None
        self.roles = [Squads(space, role, players, by_sr=by_sr) for role, players in willing.items()]
        totals = [space.scorer.table.take(role.entries, axis=1).sum(axis=1) for role in self.roles]
        self.table = np.concatenate([*totals, np.zeros((len(space.scorer.table), 1))], axis=1)
        self.offsets = [0, *accumulate(len(role.means) for role in self.roles)]
        self.codes = [np.array(codes)[role.players].sum(axis=0) for role in self.roles]
        self.target = sum(codes[: len(space.places)])
        self.certain = sum(1 << index for index, sure in enumerate(space.certain) if sure)
        self.willing = [sum(1 << index for index in players) for players in willing.values()]
        # Every line-up whose gaps sum to less than this has been seen.
        self.seen = 0.0

    def _stranded(self, roles: list[int]) -> int:
        """The players who must be seated and can take none of these roles."""
        stranded = self.certain
        for willing in roles:
            stranded &= ~willing
        return stranded

    def search(self, most: int) -> bool:
        """Search with about `most` pairings for each role, and say whether that gave a proof."""
        self.stages: list[Pairings] = []
        for number, role in enumerate(self.roles):
            required = self._stranded(self.willing[:number] + self.willing[number + 1 :])
            # A line-up and its mirror image score alike, so the first role is paired one way only.
            both_ways = number > 0 or not self.space.mirrored
            stage = role.pairings(self._usable(number), most, required, both_ways=both_ways)
            self.sieve.spend(40 * len(stage.gaps))
            self.stages.append(stage)
        if empty := [stage for stage in self.stages if not len(stage.gaps)]:
            return any(stage.horizon >= self.sieve.reach() for stage in empty)
        self.keys = [codes[s.squads].sum(axis=0) for codes, s in zip(self.codes, self.stages, strict=True)]
        self.lookup = Lookup(self.keys[-1])
        self.least = [float(stage.gaps[0]) for stage in self.stages]
        least = sum(min(stage.gaps[0], stage.horizon) for stage in self.stages)
        horizon = least + min(max(s.horizon - s.gaps[0], 0) for s in self.stages)
        self.seen = max(self.seen, least - ROUNDING)
        for limit in self._limits():
            if self.sieve.reach() <= self.seen:
                return True
            self.limit = min(limit, self.sieve.reach())
            if self.limit > self.seen:
                self._round()
                self.seen = max(self.seen, min(self.limit, horizon))
            if self.limit > horizon:
                break
        return self.sieve.reach() <= self.seen

    def _usable(self, number: int) -> Ints:
        """A role's squads, less those whose own faults cost as much as the best line-up."""
        squads = np.arange(len(self.roles[number].means))
        if len(squads) < FEW_SQUADS:
            return squads
        # The table's last column is an empty squad, to face.
        groups = np.array([[squads + self.offsets[number], np.full(len(squads), -1)]])
        return squads[self.sieve.reaches(self.table, groups) > 0]

    def _limits(self) -> Iterator[float]:
        """Limits that each admit about twice as many pairings as the last."""
        excess = np.sort(np.concatenate([stage.gaps - stage.gaps[0] for stage in self.stages]))
        admitted = FIRST_ROUND
        while admitted < len(excess):
            yield sum(self.least) + excess[admitted] + 2 * ROUNDING
            admitted = 2 * int(excess.searchsorted(excess[admitted] + ROUNDING))
        yield inf

    def _round(self) -> None:
        first = self.stages[0]
        count = int(first.gaps.searchsorted(self.limit - sum(self.least[1:]) + ROUNDING))
        for whole in self._extend(_Partial(first.gaps[:count], first.masks[:count], [np.arange(count)])):
            self.sieve.sift(self.table, self._groups(whole), whole.gaps, self._sides_of)
            if self.sieve.reach() <= self.seen:
                return

    def _groups(self, partial: _Partial) -> Ints:
        groups = np.empty((len(partial.picks), 2, len(partial.gaps)), dtype=np.intp)
        for number, picks in enumerate(partial.picks):
            np.add(self.stages[number].squads.take(picks, axis=1), self.offsets[number], out=groups[number])
        return groups

    def _candidates(self, partial: _Partial, limits: Floats | float) -> tuple[Ints, Ints]:
        """For each partial line-up, the range of the next role's pairings that keep it within its limit."""
        number = len(partial.picks)
        self.sieve.spend(60 * len(partial.gaps) + 20_000)
        room = limits - sum(self.least[number + 1 :]) + ROUNDING
        gaps = self.stages[number].gaps
        stops = gaps.searchsorted(room - partial.gaps)
        if number < len(self.stages) - 1:
            return np.zeros(len(stops), dtype=np.intp), stops
        # The last role must seat exactly those whom the rotation still calls for.
        wanted = np.full(len(stops), self.target)
        for keys, picks in zip(self.keys, partial.picks, strict=False):
            wanted -= keys[picks]
        starts = np.minimum(gaps.searchsorted(self.seen - ROUNDING - partial.gaps), stops)
        return self.lookup.position(wanted, starts), self.lookup.position(wanted, stops)

    def _extend(self, partial: _Partial) -> Iterator[_Partial]:
        """Every way to fill the remaining roles within the limit, in batches."""
        number = len(partial.picks)
        if number == len(self.stages):
            yield partial
            return
        stage, last = self.stages[number], number == len(self.stages) - 1
        # A partial line-up has many ways to go on, so fewer of those make a batch.
        batch = self.sieve.batch(len(self.stages)) // (1 if last else 2)
        limit = min(self.limit, self.sieve.reach())
        starts, stops = self._candidates(partial, limit)
        if (stops - starts).sum() > batch:
            partial = partial.only((stops > starts).nonzero()[0])
            reaches = self.sieve.reaches(self.table, self._groups(partial))
            starts, stops = self._candidates(partial, np.minimum(reaches, limit))
        for rows, picks in ranges(starts, stops, batch):
            self.sieve.spend(12 * len(rows))
            picks = self.lookup.order[picks] if last else picks
            before, added = partial.masks[rows], stage.masks[picks]
            gaps, masks = partial.gaps[rows] + stage.gaps[picks], before | added
            legal = (before & added) == 0
            if self.certain and not last:
                legal &= self._can_seat_the_rest(masks, number + 1)
            (kept,) = legal.nonzero()
            if len(kept):
                rows = rows[kept]
                earlier = [picked[rows] for picked in partial.picks]
                yield from self._extend(_Partial(gaps[kept], masks[kept], [*earlier, picks[kept]]))

    def _can_seat_the_rest(self, masks: Masks, filled: int) -> NDArray[np.bool_]:
        waiting = ~masks & self.certain
        seats = 2 * sum(len(role.players) for role in self.roles[filled:])
        stranded = waiting & self._stranded(self.willing[filled:])
        return np.asarray((stranded == 0) & (np.bitwise_count(waiting) <= seats))

    def _sides_of(self, groups: Ints) -> Sides:
        one, two = (
            [
                entry
                for role, offset, squad in zip(self.roles, self.offsets, squads, strict=False)
                for entry in role.entries[:, squad - offset].tolist()
            ]
            for squads in groups.T.tolist()
        )
        return one, two
