"""Simulated seasons, where true skill is known. No real results are involved.

36 players, some keener, play 300 first-to-four matches over a year. Declared ranks are about 250 SR off,
one in ten declares 800 SR too low, one in ten declares nothing, and true skill drifts by 100 SR a year.
"""

import math
from datetime import date, timedelta
from itertools import combinations

import numpy as np
from openskill.models import PlackettLuce

from balancer.ratings import Result
from benchmarks.rater import Rater

PLAYERS, MATCHES, PER_NIGHT, SEASONS = 36, 300, 6, 30
ONE_SIDED = 0.75
SPANS = ((0, 50), (50, 150), (200, 300))
# Every way to split ten players: 1 for the first player's team, -1 for the other.
SIDES = np.array(
    [np.where(np.isin(range(10), (0, *mates)), 1, -1) for mates in combinations(range(1, 10), 4)]
)


class Declared(Rater):
    def record(self, *result: object) -> None:
        """Learns nothing."""


class OpenSkill:
    """Its default model, on wins, starting from declared ranks. Its 25 ± 8.3 stands for 2,500 ± 600 SR."""

    SR = 600 / (25 / 3)

    def __init__(self, declared: dict[int, float | None]) -> None:
        self.model = PlackettLuce()
        mean = np.mean([sr for sr in declared.values() if sr is not None])
        self.ratings = {
            player: self.model.rating(
                mu=25 + ((sr or mean) - 2500) / self.SR, sigma=(360 if sr else 600) / self.SR
            )
            for player, sr in declared.items()
        }

    def skill(self, player: int) -> float:
        return 2500 + (self.ratings[player].mu - 25) * self.SR

    def record(self, one: list[int], two: list[int], score: tuple[int, int], day: date) -> None:
        rated = self.model.rate([[self.ratings[p] for p in team] for team in (one, two)], scores=list(score))
        self.ratings.update(zip([*one, *two], [*rated[0], *rated[1]], strict=True))


class WinsOnly(Rater):
    """As when hosts never add the score."""

    def record(self, one: list[int], two: list[int], score: tuple[int, int], day: date) -> None:
        winner = 1 if score[0] > score[1] else 2
        self._ratings.record(Result((self._team(one), self._team(two)), winner, None, day))


def season(model: type, seed: int) -> list[float]:
    """The true chance of each match's favourite."""
    rng = np.random.default_rng(seed)
    true = rng.normal(2700, 550, PLAYERS)
    claimed = true + rng.normal(0, 250, PLAYERS) - 800 * (rng.random(PLAYERS) < 0.1)
    rater = model({p: None if rng.random() < 0.1 else float(claimed[p].round(-2)) for p in range(PLAYERS)})
    keenness = rng.lognormal(0, 0.6, PLAYERS)
    chances = []
    for number in range(MATCHES):
        true += rng.normal(0, 100 / math.sqrt(MATCHES), PLAYERS)
        lobby = rng.choice(PLAYERS, 10, replace=False, p=keenness / keenness.sum())
        sides = SIDES[np.abs(SIDES @ [rater.skill(p) for p in lobby.tolist()]).argmin()]
        one, two = lobby[sides > 0].tolist(), lobby[sides < 0].tolist()
        per_round = 1 / (1 + 10 ** ((true[two].mean() - true[one].mean()) / 800))
        # First to four is the majority of seven, had all seven been played.
        chance = sum(math.comb(7, won) * per_round**won * (1 - per_round) ** (7 - won) for won in range(4, 8))
        rounds = rng.random(7) < per_round
        score = next(
            s for s in zip(rounds.cumsum().tolist(), (~rounds).cumsum().tolist(), strict=True) if 4 in s
        )
        chances.append(max(chance, 1 - chance))
        rater.record(one, two, score, date(2026, 1, 1) + timedelta(weeks=number // PER_NIGHT))
    return chances


def main() -> None:
    print(f"Simulation of {SEASONS} seasons: matches whose favourite has a true chance over {ONE_SIDED:.0%}")
    print(f"{'':24}" + "".join(f"{f'{first + 1}-{last}':>10}" for first, last in SPANS))
    models = {"Declared ranks": Declared, "OpenSkill": OpenSkill, "Ours, wins only": WinsOnly, "Ours": Rater}
    for label, model in models.items():
        one_sided = np.array([season(model, seed) for seed in range(SEASONS)]) > ONE_SIDED
        print(f"{label:24}" + "".join(f"{one_sided[:, first:last].mean():10.1%}" for first, last in SPANS))


if __name__ == "__main__":
    main()
