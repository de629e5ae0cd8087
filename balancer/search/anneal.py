"""Simulated annealing, with all restarts advancing together as one batch."""

import numpy as np

from balancer.factors import Floats, Ints
from balancer.search.space import Best
from balancer.search.swaps import Swapper

# The desktop app's published settings.
RESTARTS = 20
MOVES = 1000
START_TEMPERATURE = 5.0

POLISH_MOVES_PER_SEAT = 20
# As a share of the score to beat, which suits any game's scale.
POLISH_TEMPERATURE = 0.05
POLISH_STAGES = 25


def anneal(best: Best) -> None:
    swapper = Swapper(best.space)
    _cool(best, swapper, swapper.random_rows(RESTARTS), _falling(START_TEMPERATURE, MOVES))


def polish(best: Best) -> None:
    """For when exact search has no proof. Half the restarts begin from its best line-up.

    It cools in stages, and after each the worse half of the restarts join the better half.
    """
    swapper = Swapper(best.space)
    rows = swapper.random_rows(2 * RESTARTS)
    if best.sides:
        rows[:RESTARTS] = best.space.row_of(best.sides)
    moves = min(POLISH_MOVES_PER_SEAT * swapper.seats, MOVES)
    scores = swapper.score(rows, best)
    for shares in np.array_split(_falling(POLISH_TEMPERATURE, moves), POLISH_STAGES):
        scores = _cool(best, swapper, rows, shares * scores.min())
        rows = rows[np.tile(scores.argsort(kind="stable")[:RESTARTS], 2)]


def _falling(start: float, moves: int) -> Floats:
    return np.linspace(start, 0, moves, endpoint=False)


def _cool(best: Best, swapper: Swapper, rows: Ints, temperatures: Floats) -> Floats:
    """Try one move in each row at each temperature, changing the rows in place. Returns their scores."""
    scores = swapper.score(rows, best)
    # Accepting a rise of up to T times an exponential draw is accepting it with probability exp(−Δ/T).
    allowances = temperatures[:, None] * best.space.rng.exponential(size=(len(temperatures), len(rows)))
    for swaps, allowance in zip(swapper.random_moves(*allowances.shape), allowances, strict=True):
        if best.perfect:
            break
        trial = rows.copy()
        for here, there in swaps:
            swapper.swap(trial, here, there)
        tried = swapper.score(trial, best)
        accept = tried <= scores + allowance
        rows[accept], scores[accept] = trial[accept], tried[accept]
    return scores
