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
    turnout = Counter(role for player in problem.players for role in playable_roles(game, player))
    reserved = [role for role, least in game.minimums.items() for _ in range(min(least, turnout[role] // 2))]
    needs: list[str | None] = [*reserved[:small], *[None] * large]
    sizes = [(large, small)]
    if small != large and any(player.lock_team for player in problem.players):
        sizes.append((small, large))
    return [tuple(Place(team, role) for team in (1, 2) for role in needs[: size[team - 1]]) for size in sizes]


def may_sit(problem: Problem, places: Sequence[Place]) -> Mask:
    """A row for each player and a column for each place."""
    mask = np.zeros((len(problem.players), len(places)), dtype=bool)
    for index, player in enumerate(problem.players):
        roles = playable_roles(problem.game, player)
        mask[index] = [
            player.lock_team in (None, place.team) and (place.role in roles if place.role else bool(roles))
            for place in places
        ]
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
    for player in order:
        free -= make_room(player, set())
        if not free:
            break
    return sitting


def seat_options(mask: Mask) -> list[list[int]]:
    return [[seat for seat, allowed in enumerate(row) if allowed] for row in mask.tolist()]


def fill_by_turn(problem: Problem, places: Sequence[Place]) -> list[int]:
    """One seating that follows the rotation. It has an EMPTY seat only if every seating does."""
    turn = levels(problem.players)
    order = sorted(range(len(turn)), key=turn.__getitem__)
    return fill(seat_options(may_sit(problem, places)), order, len(places))
