"""What one result says about the gap between two teams. Gaps are in spreads of mean skill."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

import numpy as np

# As in Elo, a lead of 400 SR (two thirds of a spread) wins ten matches in eleven. A round is less sure.
MATCH_SLOPE = math.log(10) / (2 / 3)
ROUND_SLOPE = MATCH_SLOPE / 2
# Goals and points within one match are not independent, so a longer score is scaled down to this many.
MOST_ROUNDS = 9
# How much a team's strength varies from one match to the next.
LUCK = 0.1

_GRID = np.linspace(-5, 5, 81)
_LOG_NORMAL = -(_GRID**2) / 2
_POWERS = np.array([_GRID**0, _GRID, _GRID**2])


class Entrant(NamedTuple):
    """A player as they entered a match, on the game's scale of skill."""

    id: int
    # Their declared rank in each of the game's roles, NaN where they have none.
    ranks: tuple[float, ...]
    # What a role without a rank counts for.
    community_mean: float
    role: int = 0
    modifier: float = 0
    # Below 1 where more players are credited than the team had seats.
    share: float = 1
    # Counts for the team, but isn't judged by the result: a game bot, or a player who was made to move.
    exempt: bool = False


Sides = tuple[Sequence[Entrant], Sequence[Entrant]]


@dataclass(frozen=True)
class Result:
    teams: Sides
    # 1 or 2, or 0 for a draw.
    winner: int
    score: tuple[int, int] | None
    day: date

    @property
    def points(self) -> float:
        """Team 1's share of the win."""
        return (0.5, 1.0, 0.0)[self.winner]


def weigh(result: Result, gap: float, variance: float) -> tuple[float, float]:
    """How far a mean moves per unit of covariance with the gap, and a variance falls per its square."""
    slope, won, lost = MATCH_SLOPE, result.points, 1 - result.points
    if result.score and any(result.score):
        scale = min(1, MOST_ROUNDS / sum(result.score))
        slope, won, lost = ROUND_SLOPE, scale * result.score[0], scale * result.score[1]
    variance += LUCK**2
    odds = slope * gap + slope * math.sqrt(variance) * _GRID
    log_posterior = _LOG_NORMAL + won * odds - (won + lost) * np.logaddexp(0, odds)
    total, first, second = (_POWERS @ np.exp(log_posterior - log_posterior.max())).tolist()
    shift = first / total
    return shift / math.sqrt(variance), max(1 - (second / total - shift**2), 0) / variance


@dataclass
class Calibration:
    """How decisive a lead proves in this community, whose matches may be longer or luckier than most."""

    sharpness: float = 1.0
    certainty: float = 10.0

    def chance(self, gap: float, variance: float) -> float:
        return (1 + math.tanh(self.sharpness * _odds(gap, variance) / 2)) / 2

    def learn(self, gap: float, variance: float, points: float) -> None:
        odds, chance = _odds(gap, variance), self.chance(gap, variance)
        self.certainty += odds**2 * chance * (1 - chance)
        self.sharpness = min(max(self.sharpness + odds * (points - chance) / self.certainty, 0.1), 2.0)


def _odds(gap: float, variance: float) -> float:
    """Log odds of a win, drawn toward even by doubt about the gap (MacKay's approximation)."""
    return MATCH_SLOPE * gap / math.sqrt(1 + math.pi / 8 * MATCH_SLOPE**2 * (variance + LUCK**2))
