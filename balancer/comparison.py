"""Two teams measured side by side. The chart and its words are both made from these rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean, pstdev

from balancer.game import Game
from balancer.problem import Problem, Teams

# The gap that fills a bar, unless a wider one is on the chart: in warning gaps, and in players.
_FULL_SKILL = 4
_FULL_HEADS = 3


@dataclass(frozen=True)
class Measure:
    label: str
    one: float
    two: float
    decimals: int
    # Measures with the same `full` are drawn to the same scale.
    full: float

    @property
    def lead(self) -> float:
        """How far Team 1 is ahead, between the figures as they are shown."""
        return round(round(self.one, self.decimals) - round(self.two, self.decimals), self.decimals)

    def number(self, value: float) -> str:
        return f"{value:z,.{self.decimals}f}"

    @property
    def verdict(self) -> str:
        return f"Team {1 if self.lead > 0 else 2} +{self.number(abs(self.lead))}" if self.lead else "even"

    def __str__(self) -> str:
        return f"{self.label}: {self.number(self.one)} to {self.number(self.two)}, {self.verdict}"


def compare(problem: Problem, teams: Teams) -> list[Measure]:
    """Overall skill first, then whatever else this game balances."""
    game = problem.game
    rows = list(_overall(game, teams))
    if "form" in game.factors:
        form = {player.id: player.form for player in problem.players}
        one, two = (sum(form[seat.player_id] for seat in team) for team in teams)
        rows.append(_skill(game, "Form", one, two))
    if game.has_roles:
        rows += _roles(game, teams)
    one, two = (pstdev([seat.sr for seat in team] or [0]) for team in teams)
    return [*rows, _skill(game, "Spread", one, two)]


def _overall(game: Game, teams: Teams) -> Iterator[Measure]:
    one, two = ([seat.sr for seat in team] for team in teams)
    if game.everyone_plays:
        yield _skill(game, f"Total {game.unit}", sum(one), sum(two))
    yield _skill(game, f"Mean {game.unit}", fmean(one or [0]), fmean(two or [0]))
    if len(one) != len(two) or (game.everyone_plays and not game.has_roles):
        yield Measure("Players", len(one), len(two), 0, _FULL_HEADS)


def _roles(game: Game, teams: Teams) -> Iterator[Measure]:
    for role in game.role_names:
        one, two = ([seat.sr for seat in team if seat.role == role] for team in teams)
        if game.everyone_plays:
            yield Measure(role, len(one), len(two), 0, _FULL_HEADS)
        elif one and two:
            yield _skill(game, role, fmean(one), fmean(two))


def _skill(game: Game, label: str, one: float, two: float) -> Measure:
    return Measure(label, one, two, game.decimals, _FULL_SKILL * game.warning_gap or game.typical_spread)
