"""Fair teams for any two-team game. The names listed here are the public API; submodules are not."""

from balancer.engine import balance
from balancer.errors import BalancerError, NoLegalTeams
from balancer.games import load_game, parse_game
from balancer.problem import Lineup, Player, Problem, Seat

__all__ = [
    "BalancerError",
    "Lineup",
    "NoLegalTeams",
    "Player",
    "Problem",
    "Seat",
    "balance",
    "load_game",
    "parse_game",
]
