"""The legal line-ups of one layout, and the best of them seen so far."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from math import inf
from random import Random

import numpy as np

from balancer.factors import Floats
from balancer.problem import Problem, Seat, Teams
from balancer.scoring import Scorer
from balancer.seating import EMPTY, Place, fill, layouts, levels, open_seats, playable_roles

# Scores this close are a tie: they differ by rounding alone.
TIE = 1e-7
# Each team's entries.
Sides = tuple[Sequence[int], Sequence[int]]


def spaces(problem: Problem, lots: Random) -> list["Space"]:
    """One for each layout that has a legal line-up."""
    turn, found = levels(problem.players), []
    for places in layouts(problem):
        options = open_seats(problem, places)
        row = _draw(options, turn, len(places), lots)
        if EMPTY not in row and not any(problem.players[index].locked for index in row[len(places) :]):
            found.append(
                Space(problem, places, lots, [(index, turn[index], options[index]) for index in row])
            )
    return found


def _draw(options: Sequence[tuple[int, ...]], turn: Sequence[int], seats: int, lots: Random) -> list[int]:
    """A random seating that follows the rotation, and then the bench."""
    lot = lots.random
    shuffled = {own: sorted(own, key=lambda _: lot()) for own in dict.fromkeys(options)}
    order = sorted(range(len(turn)), key=[level + lot() for level in turn].__getitem__)
    sitting = fill([shuffled[own] for own in options], order, seats)
    seated = set(sitting)
    return sitting + [index for index in order if index not in seated]


class Space:
    """Those who have a chance of a seat, in an order drawn by lot so that ties favour nobody.

    The first of them, one for each place, form a legal line-up. Every other legal line-up seats
    as many from each level of the rotation as that one does.
    """

    def __init__(
        self,
        problem: Problem,
        places: Sequence[Place],
        lots: Random,
        drawn: Sequence[tuple[int, int, tuple[int, ...]]],
    ) -> None:
        """`drawn` has each player's index in the problem, their turn and the seats open to them."""
        self.problem, self.places, self.lots = problem, places, lots
        first = sum(place.team == 1 for place in places)
        self.sizes = [first, len(places) - first]
        reached = {turn for _, turn, _ in drawn[: len(places)]}
        drawn = [(index, turn, options) for index, turn, options in drawn if turn in reached and options]
        self.players = [problem.players[index] for index, _, _ in drawn]
        self.turn = [turn for _, turn, _ in drawn]
        self.options = [options for _, _, options in drawn]
        contested = set(self.turn[len(places) :])
        self.certain = [level not in contested for level in self.turn]
        self.mirrored = self.sizes[0] == self.sizes[1] and not any(p.lock_team for p in self.players)

        game, names = problem.game, problem.game.role_names
        # An entry is a player in one of their roles.
        self.entries = [
            (index, role)
            for index, player in enumerate(self.players)
            for role in playable_roles(game, player)
            if role in names
        ]
        self.entries_of: list[dict[str, int]] = [{} for _ in drawn]
        for entry, (index, role) in enumerate(self.entries):
            self.entries_of[index][role] = entry
        self.scorer = Scorer(problem, [(self.players[i], role) for i, role in self.entries], self.sizes)

    @cached_property
    def rng(self) -> np.random.Generator:
        return np.random.default_rng(self.lots.getrandbits(64))

    def random_row(self) -> list[int]:
        """A legal line-up as a row: a player for each place, then the bench."""
        return _draw(self.options, self.turn, len(self.places), self.lots)

    def entry_at(self, player: int, place: Place) -> int:
        own = self.entries_of[player]
        return own[place.role] if place.role else next(iter(own.values()))

    def sides_of(self, row: Iterable[int]) -> Sides:
        entries = [self.entry_at(player, place) for player, place in zip(row, self.places, strict=False)]
        return entries[: self.sizes[0]], entries[self.sizes[0] :]

    def row_of(self, sides: Sides) -> list[int]:
        options: list[list[int]] = [[] for _ in self.players]
        for team, entries in enumerate(sides, 1):
            for player, role in (self.entries[entry] for entry in entries):
                fits = (Place(team, role), Place(team, None))
                options[player] = [seat for seat in self.options[player] if self.places[seat] in fits]
        sitting = fill(options, range(len(options)), len(self.places))
        return sitting + [player for player, seats in enumerate(options) if not seats]

    def teams_of(self, sides: Sides) -> Teams:
        """Each team by role, and strongest first within a role."""
        names = self.problem.game.role_names
        one, two = (
            tuple(sorted(map(self._seat, team), key=lambda s: (names.index(s.role), -s.sr, s.player_id)))
            for team in sides
        )
        return one, two

    def _seat(self, entry: int) -> Seat:
        player, role = self.entries[entry]
        return Seat(self.players[player].id, role, self.players[player].sr[role])


class Best:
    """The best line-up offered so far, other than those to avoid."""

    def __init__(self, space: Space, avoid: Sequence[Teams]) -> None:
        self.space = space
        self.score = inf
        self.sides: Sides | None = None
        self._shown = {_identity(teams) for teams in avoid}
        if not space.scorer.terms:
            # Nothing can cost anything, so the line-up drawn by lot is as good as any.
            self.offer(np.zeros(1), lambda _: space.sides_of(range(len(space.places))))

    @property
    def perfect(self) -> bool:
        return self.score <= TIE

    def offer(self, scores: Floats, sides_at: Callable[[int], Sides]) -> None:
        for index in scores.argsort() if self._shown else [scores.argmin()]:
            if scores[index] >= self.score - TIE:
                return
            sides = sides_at(int(index))
            if not self._shown or _identity(self.space.teams_of(sides)) not in self._shown:
                self.score, self.sides = float(scores[index]), sides
                return


def _identity(teams: Teams) -> frozenset[frozenset[tuple[int, str]]]:
    return frozenset(frozenset((seat.player_id, seat.role) for seat in team) for team in teams)
