"""Finding the fairest legal teams."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import Literal

from balancer.errors import NoLegalTeams
from balancer.explain import evaluate
from balancer.problem import Lineup, Problem, Teams
from balancer.search.anneal import anneal, polish
from balancer.search.by_halves import search_by_halves
from balancer.search.by_role import search_by_role
from balancer.search.genetic import evolve
from balancer.search.sieve import OutOfBudget, Sieve
from balancer.search.space import Best, spaces
from balancer.shortage import outlook

Method = Literal["auto", "anneal", "genetic"]


def balance(
    problem: Problem, *, seed: int = 0, method: Method = "auto", avoid: Sequence[Teams] = ()
) -> Lineup:
    """The fairest teams found, other than those in `avoid` and their mirror images.

    `auto` proves its answer best if it can within a fixed amount of work, and otherwise anneals.
    The same arguments give the same teams. Raises NoLegalTeams, with the reason, if there are none.
    """
    lots = Random(seed)
    found = [Best(space, avoid) for space in spaces(problem, lots)]
    if not found:
        raise NoLegalTeams(outlook(problem).obstacle)
    proofs = [_search(best, method) for best in found]
    lots.shuffle(found)
    best = min(found, key=lambda best: best.score)
    if best.sides is None:
        raise NoLegalTeams("Every legal line-up has been shown. Lift a lock or change the queue for more.")
    one, two = best.space.teams_of(best.sides)
    if not any(player.lock_team for player in problem.players) and lots.random() < 0.5:
        one, two = two, one
    return replace(evaluate(problem, (one, two)), optimal=all(proofs) or best.perfect)


def _search(best: Best, method: Method) -> bool:
    """Improve on the best line-up, and say whether it is proven."""
    if method != "auto" and not best.perfect:
        {"anneal": anneal, "genetic": evolve}[method](best)
        # If it met only line-ups to avoid, exact search can tell whether there are any others.
        if best.sides:
            return False
    if best.perfect:
        return True
    game, terms = best.space.problem.game, best.space.scorer.terms
    if game.seats and game.has_roles:
        exact, sieve = search_by_role, Sieve(best, terms.get("role_matchup"))
    else:
        exact, sieve = search_by_halves, Sieve(best, terms.get("total_gap") or terms.get("team_gap"))
    with suppress(OutOfBudget):
        if exact(sieve):
            return True
    if not sieve.settled():
        polish(best)
    return not sieve.reach()
