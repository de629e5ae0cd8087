"""Simulated annealing, with all restarts advancing together as one batch."""

import numpy as np

from balancer.factors import Ints
from balancer.search.space import Best
from balancer.search.swaps import Swapper

# The desktop app's published settings.
RESTARTS = 20
MOVES = 1000
START_TEMPERATURE = 5.0

POLISH_MOVES_PER_SEAT = 20
# As a share of the score to beat, which suits any game's scale.
POLISH_TEMPERATURE = 0.05


def anneal(best: Best) -> None:
    swapper = Swapper(best.space)
    _cool(best, swapper, swapper.random_rows(RESTARTS), MOVES, START_TEMPERATURE)


def polish(best: Best) -> None:
    """A shorter run for when exact search has no proof. Half the restarts begin from its best line-up."""
    swapper = Swapper(best.space)
    rows = swapper.random_rows(2 * RESTARTS)
    if best.sides:
        rows[:RESTARTS] = best.space.row_of(best.sides)
    moves = min(POLISH_MOVES_PER_SEAT * swapper.seats, MOVES)
    _cool(best, swapper, rows, moves, min(POLISH_TEMPERATURE * best.score, START_TEMPERATURE))


def _cool(best: Best, swapper: Swapper, rows: Ints, moves: int, temperature: float) -> None:
    scores = swapper.score(rows, best)
    # Accepting a rise of up to T times an exponential draw is accepting it with probability exp(−Δ/T).
    temperatures = np.linspace(temperature, 0, moves, endpoint=False)
    allowances = temperatures[:, None] * best.space.rng.exponential(size=(moves, len(rows)))
    for swaps, allowance in zip(swapper.random_moves(moves, len(rows)), allowances, strict=True):
        if best.perfect:
            return
        trial = rows.copy()
        for here, there in swaps:
            swapper.swap(trial, here, there)
        tried = swapper.score(trial, best)
        accept = tried <= scores + allowance
        rows[accept], scores[accept] = trial[accept], tried[accept]
