"""What makes a line-up unfair. Each factor is written once and measures thousands of line-ups at a time.

A line-up is a row of player indices, one for each place.
"""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from balancer.game import FactorName, Weight
from balancer.problem import Problem
from balancer.seating import Place, playable_roles

Floats = NDArray[np.float64]
Rows = NDArray[np.intp]


class Scorer:
    """A problem as arrays, for one layout of places."""

    def __init__(self, problem: Problem, places: Sequence[Place]) -> None:
        game, players = problem.game, problem.players
        roles = game.role_names
        self.problem = problem
        self.weights = {name: w for name, w in game.weights(problem.weights).items() if w.weight}
        self.side = np.array([1.0 if place.team == 1 else -1.0 for place in places])
        self.teams = [self.side > 0, self.side < 0]
        # Dividing by a team's size gives means; an empty team has a mean of nothing.
        self.share = np.stack([team / max(team.sum(), 1) for team in self.teams], axis=1)
        own = [roles.index((playable_roles(game, p) or roles)[0]) for p in players]
        fixed = np.array([roles.index(place.role) if place.role else -1 for place in places], dtype=np.intp)
        self.role_at = np.where(fixed < 0, np.array(own, dtype=np.intp)[:, None], fixed)
        self.sr = np.array([[p.sr.get(role, 0.0) for role in roles] for p in players])
        self.form = np.array([p.form for p in players])
        choice = np.array(
            [[p.roles.index(r) if r in p.roles else len(roles) for r in roles] for p in players]
        )
        self.reluctance = np.where(choice >= 2, choice, 0)
        self.last_team = np.array(
            [[p.id in team for team in problem.last_teams] for p in players], dtype=float
        )

        allowed = {role: set(game.heroes_for(role)) for role in roles}
        codes = {
            hero: code for code, hero in enumerate({h for p in players for h in p.one_tricks.values()}, 1)
        }
        self.one_trick = np.array(
            [
                [codes[p.one_tricks[r]] if p.one_tricks.get(r) in allowed[r] else 0 for r in roles]
                for p in players
            ]
        )
        self.flyer, self.hitscan = (
            np.array([[bool(p.heroes & allowed[role] & set(kind)) for role in roles] for p in players])
            for kind in (game.flyers, game.hitscans)
        )
        index = {player.id: i for i, player in enumerate(players)}
        self.wishes = [
            (index[a], index[b], sign)
            for pairs, sign in ((problem.together, 1), (problem.apart, -1))
            for a, b in pairs
            if a in index and b in index
        ]

    def amounts(self, rows: Rows) -> dict[FactorName, Floats]:
        batch = Batch(self, rows)
        return {name: FACTORS[name](batch) for name in self.weights}

    def score(self, rows: Rows) -> Floats:
        total = np.zeros(len(rows))
        for name, amount in self.amounts(rows).items():
            total += cost(self.weights[name], amount)
        return total


class Batch:
    """Line-ups to measure, with the look-ups that several factors share."""

    def __init__(self, scorer: Scorer, rows: Rows) -> None:
        self.scorer = scorer
        self.rows = rows
        self.roles = scorer.role_at[rows, np.arange(rows.shape[1])]
        self.sr: Floats = scorer.sr[rows, self.roles]

    @cached_property
    def in_role(self) -> Floats:
        """Indexed by role, line-up and place: 1 where that place is played in that role."""
        roles = np.arange(self.scorer.sr.shape[1])
        return np.asarray(self.roles == roles[:, None, None], dtype=float)


def cost(weight: Weight, amount: Floats) -> Floats:
    return weight.weight * (amount / (amount + weight.k) if weight.k else amount)


def role_matchup(batch: Batch) -> Floats:
    one, two = (
        (batch.in_role * batch.sr) @ team / np.maximum(batch.in_role @ team, 1) for team in batch.scorer.teams
    )
    return np.asarray(np.abs(one - two).sum(axis=0))


def team_gap(batch: Batch) -> Floats:
    means = batch.sr @ batch.scorer.share
    return np.asarray(np.abs(means[:, 0] - means[:, 1]))


def total_gap(batch: Batch) -> Floats:
    return np.asarray(np.abs(batch.sr @ batch.scorer.side))


def spread(batch: Batch) -> Floats:
    means = batch.sr @ batch.scorer.share
    deviations = np.sqrt(np.maximum(batch.sr**2 @ batch.scorer.share - means**2, 0))
    return np.asarray(np.abs(deviations[:, 0] - deviations[:, 1]))


def one_tricks(batch: Batch) -> Floats:
    heroes = np.sort(batch.scorer.one_trick[batch.rows, batch.roles] * batch.scorer.side, axis=1)
    return np.asarray(((heroes[:, 1:] == heroes[:, :-1]) & (heroes[:, 1:] != 0)).sum(axis=1), dtype=float)


def flyer_hitscan(batch: Batch) -> Floats:
    flyer, hitscan = (
        table[batch.rows, batch.roles] @ batch.scorer.share > 0
        for table in (batch.scorer.flyer, batch.scorer.hitscan)
    )
    return np.asarray((flyer & ~hitscan[:, ::-1]).any(axis=1), dtype=float)


def wishes(batch: Batch) -> Floats:
    broken = np.zeros(len(batch.rows))
    for a, b, sign in batch.scorer.wishes:
        broken += ((batch.rows == a) @ batch.scorer.side) * ((batch.rows == b) @ batch.scorer.side) == -sign
    return broken


def role_preference(batch: Batch) -> Floats:
    return np.asarray(batch.scorer.reluctance[batch.rows, batch.roles].sum(axis=1), dtype=float)


def repeat_teammates(batch: Batch) -> Floats:
    """Pairs who were teammates in the last match and are again."""
    pairs = np.zeros(len(batch.rows))
    for was_in_team in batch.scorer.last_team.T:
        for team in batch.scorer.teams:
            again = was_in_team[batch.rows] @ team
            pairs += again * (again - 1) / 2
    return pairs


def positions(batch: Batch) -> Floats:
    return np.asarray(np.abs(batch.in_role @ batch.scorer.side).sum(axis=0))


def form(batch: Batch) -> Floats:
    return np.asarray(np.abs(batch.scorer.form[batch.rows] @ batch.scorer.side))


FACTORS: dict[FactorName, Callable[[Batch], Floats]] = {
    "role_matchup": role_matchup,
    "team_gap": team_gap,
    "total_gap": total_gap,
    "spread": spread,
    "one_tricks": one_tricks,
    "flyer_hitscan": flyer_hitscan,
    "wishes": wishes,
    "role_preference": role_preference,
    "repeat_teammates": repeat_teammates,
    "positions": positions,
    "form": form,
}
