"""The hard rules: which seats there are, who may sit where, and whose turn it is."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from balancer.game import Game
from balancer.problem import Player, Problem

Mask = NDArray[np.bool_]
EMPTY = -1


@dataclass(frozen=True)
class Place:
    """A seat on team 1 or 2. One without a role takes anybody, in their own position."""

    team: int
    role: str | None


def playable_roles(game: Game, player: Player) -> tuple[str, ...]:
    if player.lock_role:
        return (player.lock_role,)
    return player.roles[:1] if game.everyone_plays else player.roles


def layouts(problem: Problem) -> list[tuple[Place, ...]]:
    """The ways to lay out the seats. There are two when locks make it matter which side is the larger."""
    game = problem.game
    if not game.everyone_plays:
        roles = [role for role in game.role_names for _ in range(game.seats[role])]
        return [tuple(Place(team, role) for team in (1, 2) for role in roles)]
    playing = min(max(len(problem.players), game.everyone_plays.fewest), game.everyone_plays.most)
    small, large = playing // 2, playing - playing // 2
    locks = Counter(player.lock_team for player in problem.players)
    sizes = [(large, small)]
    if small != large and (locks[1] or locks[2]):
        sizes = [
            (a, b) for a, b in ((large, small), (small, large)) if locks[1] <= a and locks[2] <= b
        ] or sizes
    ways = [(*_open_team(problem, 1, one, small), *_open_team(problem, 2, two, small)) for one, two in sizes]
    reserved = [sum(place.role is not None for place in places) for places in ways]
    return [places for places, count in zip(ways, reserved, strict=True) if count == max(reserved)]


def _open_team(problem: Problem, team: int, size: int, most_reserved: int) -> list[Place]:
    """Seats for anybody, after those kept for each position's minimum as far as turnout and locks allow."""
    game = problem.game
    roles: list[str | None] = []
    room = size - sum(player.lock_team == team for player in problem.players)
    for role, least in game.minimums.items():
        locks = Counter(p.lock_team for p in problem.players if role in playable_roles(game, p))
        wanted = min(least, locks.total() // 2, most_reserved - len(roles))
        unlocked = max(0, min(wanted - locks[team], locks[None], room))
        room -= unlocked
        roles += [role] * min(wanted, locks[team] + unlocked)
    return [Place(team, role) for role in [*roles, *[None] * size][:size]]


def open_seats(problem: Problem, places: Sequence[Place]) -> list[tuple[int, ...]]:
    """The seats open to each player."""
    kinds = [(p.lock_team, playable_roles(problem.game, p)) for p in problem.players]
    seats = [(seat, place.team, place.role) for seat, place in enumerate(places)]
    open_to = {
        (lock, roles): tuple(
            [
                seat
                for seat, team, role in seats
                if (role in roles if role else roles) and lock in (None, team)
            ]
        )
        for lock, roles in set(kinds)
    }
    return [open_to[kind] for kind in kinds]


def may_sit(problem: Problem, places: Sequence[Place]) -> Mask:
    """A row for each player and a column for each place."""
    mask = np.zeros((len(problem.players), len(places)), dtype=bool)
    for index, seats in enumerate(open_seats(problem, places)):
        mask[index, list(seats)] = True
    return mask


def levels(players: Sequence[Player]) -> list[int]:
    """Each player's turn: 0 for the locked, 1 for must-play, and rotation from 2 on."""
    order = {level: turn for turn, level in enumerate(sorted({p.level for p in players}), 2)}
    return [0 if p.locked else 1 if p.must_play else order[p.level] for p in players]


def fill(options: Sequence[Sequence[int]], order: Iterable[int], seats: int) -> list[int]:
    """Seat the players in order, moving those already seated to make room but never unseating them.

    `options` lists the seats open to each player. Seatable sets form a matroid, so this greedy
    pass seats as many as possible from each level in turn. Returns each seat's player, or EMPTY.
    """
    sitting = [EMPTY] * seats

    def make_room(player: int, tried: set[int]) -> bool:
        for seat in options[player]:
            if sitting[seat] == EMPTY:
                sitting[seat] = player
                return True
        for seat in options[player]:
            if seat not in tried:
                tried.add(seat)
                if make_room(sitting[seat], tried):
                    sitting[seat] = player
                    return True
        return False

    free = seats
    # Seats that gave no room stay tried until somebody moves.
    tried: set[int] = set()
    for player in order:
        if make_room(player, tried):
            free -= 1
            tried.clear()
        if not free:
            break
    return sitting


def fill_by_turn(problem: Problem, places: Sequence[Place]) -> list[int]:
    """One seating that follows the rotation. It has an EMPTY seat only if every seating does."""
    turn = levels(problem.players)
    order = sorted(range(len(turn)), key=turn.__getitem__)
    return fill(open_seats(problem, places), order, len(places))
