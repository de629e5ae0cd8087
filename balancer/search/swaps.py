"""Changing many line-ups at once by swapping players, without ever breaking a hard rule."""

import numpy as np

from balancer.factors import Floats, Ints
from balancer.search.space import Best, Space

# Across teams, twice across teams, with the bench, within a team.
MOVE_MIX = (0.35, 0.05, 0.30, 0.30)


class Swapper:
    """Works on rows: for each line-up, a player for each place and then the bench."""

    def __init__(self, space: Space) -> None:
        self.space = space
        places, count = space.places, len(space.players)
        self.seats = len(places)
        self.turn = np.array(space.turn)
        # By player and place, their entry there. The bench takes anybody.
        self.entry = np.zeros((count, count), dtype=np.intp)
        self.entry[:, : self.seats] = -1
        for player, options in enumerate(space.options):
            self.entry[player, options] = [space.entry_at(player, places[seat]) for seat in options]
        self.by_entry = space.scorer.table.T.copy()
        seats = range(self.seats)
        across = [(a, b) for a in seats for b in seats if places[a].team < places[b].team]
        bench = [(a, b) for a in seats for b in range(self.seats, count)]
        within = [
            (a, b)
            for a in seats
            for b in range(a)
            if places[a].team == places[b].team and places[a].role != places[b].role
        ]
        self.pairs = [np.array(pairs or across) for pairs in (across, across, bench, within)]

    def random_rows(self, count: int) -> Ints:
        return np.array([self.space.random_row() for _ in range(count)])

    def random_moves(self, steps: int, count: int) -> Ints:
        """Indexed by step, swap (two a move), end (two a swap) and line-up. An unused swap is (0, 0)."""
        rng = self.space.rng
        kinds = rng.choice(len(MOVE_MIX), size=(steps, count), p=MOVE_MIX)
        moves = np.zeros((steps, count, 2, 2), dtype=np.intp)
        for kind, pairs in enumerate(self.pairs):
            chosen = kinds == kind
            for swap in range(2 if kind == 1 else 1):
                moves[chosen, swap] = pairs[rng.integers(len(pairs), size=int(chosen.sum()))]
        return moves.transpose(0, 2, 3, 1)

    def swap(self, rows: Ints, here: Ints, there: Ints) -> None:
        """In each row, exchange the player in a seat with the one in another place, if the rules allow."""
        each = np.arange(len(rows))
        a, b = rows[each, here], rows[each, there]
        legal = (self.entry[a, there] | self.entry[b, here]) >= 0
        legal &= (there < self.seats) | (self.turn[a] == self.turn[b])
        rows[each, here], rows[each, there] = np.where(legal, b, a), np.where(legal, a, b)

    def score(self, rows: Ints, best: Best) -> Floats:
        """Score the rows, and offer them as the best."""
        entries = self.entry[np.ascontiguousarray(rows.T[: self.seats]), np.arange(self.seats)[:, None]]
        totals = np.empty((self.by_entry.shape[1], 2, len(rows)))
        first = self.space.sizes[0]
        for side, team in enumerate((entries[:first], entries[first:])):
            totals[:, side] = self.by_entry.take(team, axis=0).sum(axis=0).T
        scores = self.space.scorer.score(totals)
        best.offer(scores, lambda index: self.space.sides_of(rows[index].tolist()))
        return scores
