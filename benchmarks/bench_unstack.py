"""How long unstacking a full 64-player server takes."""

import random
import statistics
import time

from balancer import Player, Problem, Seat, load_game
from balancer.moves import moved
from balancer.unstack import Margin, Tilt, unstack

MATCHES = 50


def main() -> None:
    game, rng = load_game("nuclear_dawn"), random.Random(0)
    margin, role = Margin(game.warning_gap, game.live.head_margin), game.role_names[0]
    times, evened = [], 0
    for _ in range(MATCHES):
        # Sorting on a blurred rank stacks Team 1, which is also up to 24 players larger.
        ranks = sorted((rng.randint(1, 80) for _ in range(64)), key=lambda rank: rng.gauss(-rank, 30))
        seats = tuple(Seat(i, role, game.skill(rank)) for i, rank in enumerate(ranks))
        players = tuple(Player(id=s.player_id, name="", roles=(role,), sr={role: s.sr}) for s in seats)
        size = rng.randint(32, 44)
        teams = seats[:size], seats[size:]
        reluctance = {player.id: rng.choice([1, 1, 2]) for player in players}
        start = time.process_time()
        moves = unstack(Problem(game=game, players=players), teams, margin, reluctance)
        times.append(1000 * (time.process_time() - start))
        evened += Tilt.of(game, moved(teams, moves)).within(margin)
    print(
        f"Unstacking 64 players: {evened} of {MATCHES} evened; "
        f"CPU median {statistics.median(times):.0f} ms, longest {max(times):.0f} ms"
    )


if __name__ == "__main__":
    main()
