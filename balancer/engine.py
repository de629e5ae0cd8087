"""Finding the fairest legal teams."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from balancer.errors import NoLegalTeams
from balancer.explain import evaluate
from balancer.factors import Floats, Rows, Scorer
from balancer.problem import Lineup, Problem, Seat, Teams
from balancer.search.anneal import anneal
from balancer.seating import Place, fill_by_turn, layouts
from balancer.shortage import obstacle

Method = Literal["auto", "anneal"]


def balance(
    problem: Problem, *, seed: int = 0, method: Method = "auto", avoid: Sequence[Teams] = ()
) -> Lineup:
    """The fairest teams found, other than those in `avoid` and their mirror images.

    The same arguments give the same teams. Raises NoLegalTeams, with the reason, if there are none.
    """
    rng = np.random.default_rng(seed)
    obstacles = {
        places: obstacle(problem, places, fill_by_turn(problem, places)) for places in layouts(problem)
    }
    if all(obstacles.values()):
        raise NoLegalTeams(next(iter(obstacles.values())))
    found = [_search(problem, places, avoid, rng) for places, reason in obstacles.items() if not reason]
    score, teams = min(found, key=lambda result: result[0])
    if score == np.inf:
        raise NoLegalTeams("Every legal line-up has been shown. Lift a lock or change the queue for more.")
    if not any(player.lock_team for player in problem.players) and rng.random() < 0.5:
        teams = (teams[1], teams[0])
    return evaluate(problem, teams)


def _search(
    problem: Problem, places: Sequence[Place], avoid: Sequence[Teams], rng: np.random.Generator
) -> tuple[float, Teams]:
    scorer = Scorer(problem, places)
    shown = {_identity(teams) for teams in avoid}

    def score(rows: Rows) -> Floats:
        scores = scorer.score(rows)
        if shown:
            scores[[_identity(_teams(scorer, row)) in shown for row in rows]] = np.inf
        return scores

    row, best = anneal(problem, places, score, rng)
    return best, _teams(scorer, row)


def _identity(teams: Teams) -> frozenset[frozenset[tuple[int, str]]]:
    return frozenset(frozenset((seat.player_id, seat.role) for seat in team) for team in teams)


def _teams(scorer: Scorer, row: Rows) -> Teams:
    players, names = scorer.problem.players, scorer.problem.game.role_names
    roles = scorer.role_at[row, np.arange(len(row))]
    one, two = (
        tuple(
            Seat(players[index].id, names[role], players[index].sr[names[role]])
            for role, index in sorted(zip(roles[team].tolist(), row[team].tolist(), strict=True))
        )
        for team in scorer.teams
    )
    return one, two
