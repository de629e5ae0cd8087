"""Dealing one lobby's players between two, so that both can field legal teams."""

from collections.abc import Callable
from dataclasses import replace
from itertools import product
from statistics import fmean
from typing import Literal

from balancer.errors import NoLegalTeams
from balancer.problem import Player, Problem
from balancer.seating import fill_by_turn, layouts, levels
from balancer.shortage import outlook

Deal = Literal["mixed", "high-low"]
Group = list[Player]


def split(problem: Problem, deal: Deal) -> tuple[Group, Group]:
    """The players of each lobby. Dealt high and low, the first lobby is the high one."""
    problem = replace(problem, players=tuple(replace(p, lock_team=None) for p in problem.players))
    first, second = _improve(problem, *_first_deal(problem), _imbalance if deal == "mixed" else _overlap)
    dealt = {player.id for player in first + second}
    turns = dict(zip((player.id for player in problem.players), levels(problem.players), strict=True))
    bench = [player for player in problem.players if player.id not in dealt]
    if deal == "mixed":
        bench.sort(key=lambda player: turns[player.id])
        return first + bench[::2], second + bench[1::2]
    bench.sort(key=_skill, reverse=True)
    return first + bench[: len(bench) // 2], second + bench[len(bench) // 2 :]


def _first_deal(problem: Problem) -> tuple[Group, Group]:
    """Seat two matches at once, by rotation, and give each lobby half of every role."""
    game = problem.game
    if game.everyone_plays:
        if len(problem.players) < 2 * game.players_needed:
            raise NoLegalTeams(
                f"{2 * game.players_needed} players needed and {len(problem.players)} are ready."
            )
        seated = sorted(problem.players, key=lambda player: (player.roles[:1], _skill(player)))
    else:
        seats = {role: 2 * count for role, count in game.seats.items()}
        doubled = replace(problem, game=game.model_copy(update={"seats": seats}))
        if reason := outlook(doubled).obstacle:
            raise NoLegalTeams(reason)
        # Each role's seats are side by side and even in number, so every other seat makes a whole match.
        seated = [problem.players[index] for index in fill_by_turn(doubled, layouts(doubled)[0])]
    return seated[::2], seated[1::2]


def _improve(
    problem: Problem, first: Group, second: Group, cost: Callable[[float, float], float]
) -> tuple[Group, Group]:
    """Make the best exchange that leaves both lobbies legal, until none helps."""
    skill = {player.id: _skill(player) for player in first + second}
    while True:
        one, two = (sum(skill[player.id] for player in group) for group in (first, second))
        gains = {
            (i, j): skill[b.id] - skill[a.id]
            for (i, a), (j, b) in product(enumerate(first), enumerate(second))
        }
        costs = {
            swap: cost((one + gain) / len(first), (two - gain) / len(second)) for swap, gain in gains.items()
        }
        to_beat = cost(one / len(first), two / len(second)) - 1e-9
        for i, j in sorted((swap for swap in costs if costs[swap] < to_beat), key=costs.__getitem__):
            groups = [*first[:i], second[j], *first[i + 1 :]], [*second[:j], first[i], *second[j + 1 :]]
            if first[i].roles == second[j].roles if problem.game.everyone_plays else _legal(problem, groups):
                first, second = groups
                break
        else:
            return first, second


def _legal(problem: Problem, groups: tuple[Group, Group]) -> bool:
    return not any(outlook(replace(problem, players=tuple(group))).obstacle for group in groups)


def _skill(player: Player) -> float:
    return fmean(player.sr[role] for role in player.roles or player.sr)


def _imbalance(first: float, second: float) -> float:
    return abs(first - second)


def _overlap(first: float, second: float) -> float:
    return second - first
