"""The rating model behind plain data, on the same calls and defaults that the bot uses."""

import math
from datetime import date
from statistics import fmean

from balancer import load_game
from balancer.games import DEFAULT_GAME
from balancer.ratings import Entrant, Ratings, Result


class Rater:
    def __init__(self, declared: dict[int, float | None]) -> None:
        game = load_game(DEFAULT_GAME)
        mean = fmean([sr for sr in declared.values() if sr is not None] or [game.skill(game.default_rank)])
        self._ratings = Ratings(game)
        self._entrants = {
            player: Entrant(player, (math.nan if sr is None else float(sr),) * len(game.roles), mean)
            for player, sr in declared.items()
        }

    def skill(self, player: int) -> float:
        return self._ratings.estimates([self._entrants[player]])[0].skill[0]

    def predict(self, one: list[int], two: list[int]) -> float:
        return self._ratings.win_chance((self._team(one), self._team(two)))

    def record(self, one: list[int], two: list[int], score: tuple[int, int], day: date) -> None:
        winner = 0 if score[0] == score[1] else 1 if score[0] > score[1] else 2
        self._ratings.record(Result((self._team(one), self._team(two)), winner, score, day))

    def _team(self, players: list[int]) -> list[Entrant]:
        return [self._entrants[player] for player in players]
