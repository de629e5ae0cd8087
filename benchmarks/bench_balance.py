"""Time and quality of each search, by game and lobby size."""

import time
import tracemalloc
from statistics import fmean, median
from typing import get_args

from balancer import Lineup, Problem, balance
from balancer.engine import Method
from benchmarks.lobbies import lobby

LOBBIES = 20
SIZES = {
    "stadium_5v5": (10, 14, 20, 24, 40, 100, 200),
    "regular_6v6": (12, 16, 24, 40, 200),
    "football": (10, 15, 20, 22, 30),
    "nuclear_dawn": (21, 64),
}
METHODS: tuple[Method, ...] = get_args(Method)
SAME_SCORE = 1e-6


def timed(problem: Problem, seed: int, method: Method) -> tuple[Lineup, float]:
    start = time.process_time()
    lineup = balance(problem, seed=seed, method=method)
    return lineup, 1000 * (time.process_time() - start)


def peak_megabytes(problem: Problem) -> float:
    tracemalloc.start()
    balance(problem)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def row(game: str, size: int) -> list[str]:
    problems = [lobby(game, size, seed, later=seed % 2 == 1, flex=seed % 5 == 4) for seed in range(LOBBIES)]
    runs = {method: [timed(p, seed, method) for seed, p in enumerate(problems)] for method in METHODS}
    lowest = [min(runs[method][index][0].score for method in METHODS) for index in range(LOBBIES)]
    cells = [game, str(size)]
    for method in METHODS:
        lineups, times = zip(*runs[method], strict=True)
        best = sum(lineup.score <= least + SAME_SCORE for lineup, least in zip(lineups, lowest, strict=True))
        cells += [f"{median(times):.1f}", f"{fmean(lineup.score for lineup in lineups):.3f}", str(best)]
        if method == "auto":
            proven = sum(lineup.optimal for lineup in lineups)
            cells += [str(proven), f"{max(times):.0f}", f"{max(map(peak_megabytes, problems)):.0f}"]
    return cells


def main() -> None:
    print(f"{LOBBIES} lobbies a row. Median ms of CPU, mean score, and how often no method did better.")
    head = ["game", "players", "auto ms", "score", "best", "proven", "worst ms", "peak MB"]
    head += [cell for method in METHODS[1:] for cell in (f"{method} ms", "score", "best")]
    widths = [12, *(max(len(cell), 7) for cell in head[1:])]
    print(*map(str.rjust, head, widths))
    for game, sizes in SIZES.items():
        for size in sizes:
            print(*map(str.rjust, row(game, size), widths), flush=True)


if __name__ == "__main__":
    main()
