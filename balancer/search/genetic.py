"""Genetic search: keep the best line-ups, and breed the next generation from them."""

import numpy as np

from balancer.factors import Floats, Ints
from balancer.search.space import Best
from balancer.search.swaps import Swapper

POPULATION = 100
KEPT = 20
GENERATIONS = 100
# From each team, so that crossover favours neither.
MOST_SEATS_INHERITED = 4


def evolve(best: Best) -> None:
    swapper, rng = Swapper(best.space), best.space.rng
    rows = swapper.random_rows(POPULATION)
    scores = swapper.score(rows, best)
    for mutation in swapper.random_moves(GENERATIONS, POPULATION - KEPT):
        if best.perfect:
            return
        kept = _fittest(scores)
        mothers, fathers = rows[rng.choice(kept, size=(2, POPULATION - KEPT))]
        children = _cross(swapper, mothers, fathers)
        for here, there in mutation:
            swapper.swap(children, here, there)
        rows = np.vstack([rows[kept], children])
        scores = np.concatenate([scores[kept], swapper.score(children, best)])


def _fittest(scores: Floats) -> Ints:
    """The best, with repeats of a score last so that copies of one line-up don't crowd out the rest."""
    order = scores.argsort(kind="stable")
    repeats = np.append(False, np.isclose(scores[order[1:]], scores[order[:-1]], rtol=1e-9, atol=0))
    return order[repeats.argsort(kind="stable")[:KEPT]]


def _cross(swapper: Swapper, children: Ints, fathers: Ints) -> Ints:
    """Swap the father's players into some seats of each team."""
    sizes, rng = swapper.space.sizes, swapper.space.rng
    each = np.arange(len(children))
    for _ in range(min(MOST_SEATS_INHERITED, (min(sizes) + 1) // 2)):
        first = rng.integers(2, size=len(children))
        for side in (first, 1 - first):
            seats = side * sizes[0] + rng.integers(np.take(sizes, side))
            swapper.swap(children, seats, (children == fathers[each, seats, None]).argmax(axis=1))
    return children
