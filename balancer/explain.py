"""Scoring a given line-up, and saying what is wrong with it."""

from collections.abc import Iterator
from statistics import fmean

import numpy as np

from balancer.factors import Scorer, cost
from balancer.game import Game
from balancer.problem import Caution, Cost, Lineup, Problem, Teams
from balancer.seating import Place, levels
from balancer.text import listing


def evaluate(problem: Problem, teams: Teams) -> Lineup:
    """Score any two teams, legal or not, with the factors that the search uses."""
    index = {player.id: i for i, player in enumerate(problem.players)}
    places = [Place(number, seat.role) for number, team in enumerate(teams, 1) for seat in team]
    row = [index[seat.player_id] for team in teams for seat in team]
    costs: tuple[Cost, ...] = ()
    if row:
        scorer = Scorer(problem, places)
        costs = tuple(
            Cost(name, float(amount[0]), float(cost(scorer.weights[name], amount)[0]))
            for name, amount in scorer.amounts(np.array([row])).items()
        )
    turn = levels(problem.players)
    last_seated = max((turn[i] for i in row), default=0)
    bench = sorted(set(index.values()) - set(row), key=lambda i: (turn[i], i))
    return Lineup(
        teams=teams,
        bench=tuple(problem.players[i].id for i in bench),
        passed_over=tuple(problem.players[i].id for i in bench if turn[i] < last_seated),
        score=sum(part.cost for part in costs),
        costs=costs,
        warnings=tuple(_warnings(problem, teams, costs)),
    )


def strength(game: Game, skills: list[float]) -> float:
    """A team's mean skill, or its total where the teams can differ in size."""
    return sum(skills) if game.everyone_plays or not skills else fmean(skills)


def _warnings(problem: Problem, teams: Teams, costs: tuple[Cost, ...]) -> Iterator[Caution]:
    game = problem.game
    players = {player.id: player for player in problem.players}
    one, two = (strength(game, [seat.sr for seat in team]) for team in teams)
    if abs(one - two) > game.warning_gap:
        yield Caution(f"The teams are {game.number(abs(one - two))} {game.unit} apart.", reveals_skill=True)
    side = {seat.player_id: number for number, team in enumerate(teams) for seat in team}
    for pairs, wanted, word in ((problem.together, True, "together"), (problem.apart, False, "apart")):
        for a, b in pairs:
            if a in side and b in side and (side[a] == side[b]) != wanted:
                yield Caution(f"{players[a].name} and {players[b].name} couldn't be kept {word}.")
    off_role = [s for team in teams for s in team if s.role not in players[s.player_id].roles]
    if off_role:
        yield Caution(f"Off-role: {listing(f'{players[s.player_id].name} ({s.role})' for s in off_role)}.")
    measured = {part.factor for part in costs if part.amount}
    if "one_tricks" in measured:
        yield Caution("Two players on one team one-trick the same hero.")
    if "flyer_hitscan" in measured:
        yield Caution("A flyer faces a team with no hitscan.")
