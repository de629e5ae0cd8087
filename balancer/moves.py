"""Branch and bound over who crosses to the other team, fewest movers first."""

import math
from bisect import insort
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate

from balancer.problem import Problem, Seat, Teams
from balancer.scoring import scores_of

# The branches tried for one split of movers between the teams, so that no match takes long.
_BRANCHES = 20_000
# How many equally good answers the game's factors choose among.
_FINALISTS = 2_000


@dataclass(frozen=True)
class Move:
    """A player's seat on the team that they go to."""

    team: int
    seat: Seat


def moved(teams: Teams, moves: Sequence[Move]) -> Teams:
    movers = {move.seat.player_id for move in moves}
    one, two = (
        (*(s for s in team if s.player_id not in movers), *(m.seat for m in moves if m.team == number))
        for number, team in enumerate(teams, 1)
    )
    return one, two


@dataclass(frozen=True)
class _Mover:
    side: int
    seat: Seat
    reluctance: float
    options: tuple[Move, ...]


class MoveSearch:
    """Those who stay keep their roles. A mover keeps theirs too or, where there are seats, takes another
    that they play. No team ends with too many in a role, or further below one of the game's minimums."""

    ROUNDING = 1e-9

    def __init__(
        self, problem: Problem, teams: Teams, reluctance: Mapping[int, float], bots: frozenset[int]
    ) -> None:
        game, players = problem.game, {player.id: player for player in problem.players}
        self.problem, self.teams = problem, teams
        people = [(side, s) for side, team in enumerate(teams) for s in team if s.player_id not in bots]
        self.heads = Counter(side for side, _ in people)
        self.counts = Counter((side, seat.role) for side, seat in people)
        self.limits = {
            (side, role): (
                min(game.minimums.get(role, 0), self.counts[side, role]),
                max(game.seats.get(role, len(people)), self.counts[side, role]),
            )
            for side in (0, 1)
            for role in {*game.role_names, *(seat.role for _, seat in people)}
        }
        self.movers: list[_Mover] = []
        for side, seat in people:
            if seat.player_id in reluctance:
                player = players[seat.player_id]
                others = [role for role in player.roles if game.seats and role != seat.role]
                seats = [seat, *(Seat(player.id, role, player.sr[role]) for role in others)]
                options = tuple(Move(2 - side, option) for option in seats)
                self.movers.append(_Mover(side, seat, reluctance[player.id], options))
        self.movers.sort(key=lambda mover: mover.reluctance)

    def first(self, gap: float, heads: int) -> Sequence[Move] | None:
        """Any of the smallest sets of moves that leave the teams this close; None if there is none."""
        walks = (walk for level in self._levels(gap, heads) for walk in level)
        return next((moves for walk in walks for _, moves in walk.answers()), None)

    def best(self, gap: float, heads: int) -> Sequence[Move] | None:
        """As `first`, but of the least reluctant players, and then the fairest."""
        for level in self._levels(gap, heads):
            least, finalists = math.inf, list[Sequence[Move]]()
            for walk in level:
                walk.ceiling = least + self.ROUNDING
                for reluctance, moves in walk.answers():
                    if reluctance < least - self.ROUNDING:
                        least, finalists = reluctance, []
                    finalists.append(moves)
                    walk.ceiling = least + (1 if len(finalists) < _FINALISTS else -1) * self.ROUNDING
            if finalists:
                scores = scores_of(self.problem, [moved(self.teams, moves) for moves in finalists])
                return finalists[scores.index(min(scores))]
        return None

    def _levels(self, gap: float, heads: int) -> Iterator[list["_Walk"]]:
        """For 0, 1, 2… moves, a walk for each split of them that leaves the head counts close enough."""
        free = Counter(mover.side for mover in self.movers)
        for count in range(len(self.movers) + 1):
            yield [
                _Walk(self, (out, count - out), gap + self.ROUNDING)
                for out in range(max(count - free[1], 0), min(count, free[0]) + 1)
                if abs(self.heads[0] - self.heads[1] - 2 * (2 * out - count)) <= heads
            ]


class _Walk:
    """The ways to move exactly so many from each team. Team 1's lead is then linear in the moves."""

    def __init__(self, search: MoveSearch, quota: tuple[int, int], gap: float) -> None:
        # Answers that are more reluctant than this are of no more interest.
        self.ceiling = math.inf
        self._search, self._gap = search, gap
        self._left, self._counts, self._branches = list(quota), search.counts.copy(), _BRANCHES
        sizes = [len(team) - quota[side] + quota[1 - side] for side, team in enumerate(search.teams)]
        means = not search.problem.game.everyone_plays
        weights = [sign / (max(size, 1) if means else 1) for sign, size in zip((1, -1), sizes, strict=True)]
        self._lead = sum(w * seat.sr for w, team in zip(weights, search.teams, strict=True) for seat in team)
        self._shifts = [
            [weights[1 - m.side] * move.seat.sr - weights[m.side] * m.seat.sr for move in m.options]
            for m in search.movers
        ]
        self._lowest, self._highest = self._extremes(1), self._extremes(-1)
        self._reluctance = [0.0, *accumulate(mover.reluctance for mover in search.movers)]

    def answers(self) -> Iterator[tuple[float, Sequence[Move]]]:
        return self._extend((), 0, self._lead, 0)

    def _extremes(self, sign: int) -> list[list[list[float]]]:
        """By first mover, side and count: the lowest that those movers can shift the lead, times `sign`."""
        shifts: tuple[list[float], list[float]] = ([], [])
        table = [[[0.0], [0.0]]]
        for mover, options in zip(self._search.movers[::-1], self._shifts[::-1], strict=True):
            insort(shifts[mover.side], min(sign * shift for shift in options))
            table.append([[0.0, *accumulate(side)] for side in shifts])
        return table[::-1]

    def _in_reach(self, start: int, lead: float) -> bool:
        (one, two), low, high = self._left, self._lowest[start], self._highest[start]
        return (
            one < len(low[0])
            and two < len(low[1])
            and lead + low[0][one] + low[1][two] <= self._gap
            and -lead + high[0][one] + high[1][two] <= self._gap
        )

    def _roles_can_mend(self) -> bool:
        over, under = [0, 0], [0, 0]
        for (side, role), (fewest, most) in self._search.limits.items():
            over[side] += max(self._counts[side, role] - most, 0)
            under[side] += max(fewest - self._counts[side, role], 0)
        return all(over[side] <= self._left[side] and under[side] <= self._left[1 - side] for side in (0, 1))

    def _extend(
        self, moves: tuple[Move, ...], start: int, lead: float, reluctance: float
    ) -> Iterator[tuple[float, Sequence[Move]]]:
        self._branches -= 1
        if not self._in_reach(start, lead) or not self._roles_can_mend():
            return
        left = sum(self._left)
        if not left:
            yield reluctance, moves
            return
        for index in range(start, len(self._shifts) - left + 1):
            mover = self._search.movers[index]
            at_least = reluctance + self._reluctance[index + left] - self._reluctance[index]
            if self._branches <= 0 or not self._in_reach(index, lead):
                return
            for move, shift in zip(mover.options, self._shifts[index], strict=True):
                if at_least > self.ceiling:
                    return
                if self._left[mover.side]:
                    self._book(mover, move, 1)
                    yield from self._extend(
                        (*moves, move), index + 1, lead + shift, reluctance + mover.reluctance
                    )
                    self._book(mover, move, -1)

    def _book(self, mover: _Mover, move: Move, times: int) -> None:
        self._left[mover.side] -= times
        self._counts[mover.side, mover.seat.role] -= times
        self._counts[1 - mover.side, move.seat.role] += times
