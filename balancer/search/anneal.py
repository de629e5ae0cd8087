"""Simulated annealing, with all restarts advancing together as one batch."""

from collections.abc import Callable, Sequence

import numpy as np

from balancer.factors import Floats, Rows
from balancer.problem import Problem
from balancer.seating import Place, fill, levels, may_sit, seat_options

RESTARTS = 20
MOVES = 1000
START_TEMPERATURE = 5.0
# Across teams, twice across teams, with the bench, within a team.
MOVE_MIX = (0.35, 0.05, 0.30, 0.30)


def anneal(
    problem: Problem, places: Sequence[Place], score: Callable[[Rows], Floats], rng: np.random.Generator
) -> tuple[Rows, float]:
    """The best line-up seen, and its score."""
    seats, count = len(places), len(problem.players)
    mask = may_sit(problem, places)
    turn = np.array(levels(problem.players))
    allowed = np.hstack([mask, np.ones((count, count - seats), dtype=bool)])
    rows = np.array([_random_start(seat_options(mask), turn, seats, rng) for _ in range(RESTARTS)])
    scores = score(rows[:, :seats])
    best, best_score = rows[scores.argmin(), :seats].copy(), float(scores.min())
    restart = np.arange(RESTARTS)
    for step, swaps in enumerate(_random_moves(places, count, rng)):
        trial = rows.copy()
        for here, there in swaps:
            a, b = trial[restart, here], trial[restart, there]
            legal = allowed[a, there] & allowed[b, here] & ((there < seats) | (turn[a] == turn[b]))
            trial[restart, here], trial[restart, there] = np.where(legal, b, a), np.where(legal, a, b)
        tried = score(trial[:, :seats])
        temperature = START_TEMPERATURE * (1 - step / MOVES)
        accept = tried <= scores + temperature * rng.exponential(size=RESTARTS)
        rows[accept], scores[accept] = trial[accept], tried[accept]
        if scores.min() < best_score:
            best, best_score = rows[scores.argmin(), :seats].copy(), float(scores.min())
    return best, best_score


def _random_start(options: list[list[int]], turn: Rows, seats: int, rng: np.random.Generator) -> list[int]:
    order = np.argsort(turn + rng.random(len(turn))).tolist()
    sitting = fill([rng.permutation(choices).tolist() for choices in options], order, seats)
    return sitting + [player for player in order if player not in sitting]


def _random_moves(places: Sequence[Place], count: int, rng: np.random.Generator) -> Rows:
    """Indexed by step, swap (two a move), end (two a swap) and restart. An unused swap is (0, 0)."""
    seats = range(len(places))
    across = [(a, b) for a in seats for b in seats if places[a].team < places[b].team]
    bench = [(a, b) for a in seats for b in range(len(places), count)]
    within = [(a, b) for a in seats for b in seats if places[a].team == places[b].team and a < b]
    kind = rng.choice(4, size=(MOVES, RESTARTS), p=MOVE_MIX)
    moves = np.zeros((MOVES, RESTARTS, 2, 2), dtype=np.intp)
    for number, pairs in enumerate((across, across, bench or across, within or across)):
        for swap in range(2 if number == 1 else 1):
            moves[kind == number, swap] = rng.choice(pairs, size=int((kind == number).sum()))
    return moves.transpose(0, 2, 3, 1)
