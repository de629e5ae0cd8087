"""Whose turn it is, and who is on a losing streak: both are folds over tonight's results."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Round:
    """A finished match, as rotation sees it. Those who were AFK or absent appear nowhere in it."""

    played: frozenset[int]
    benched: frozenset[int]
    winners: frozenset[int] = frozenset()
    losers: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Standing:
    # Matches sat out since last playing.
    wait: int = 0
    # Matches sat out tonight, counted from the lobby's lowest on arrival.
    sit_outs: int = 0
    losses_in_a_row: int = 0


def standings(rounds: Iterable[Round]) -> dict[int, Standing]:
    """A player's standing is frozen while they are away, so absence earns nothing."""
    table: dict[int, Standing] = {}
    for match in rounds:
        present = match.played | match.benched
        lowest = min((table[player].sit_outs for player in present if player in table), default=0)
        for player in present:
            before = table.get(player, Standing(sit_outs=lowest))
            if player in match.benched:
                table[player] = replace(before, wait=before.wait + 1, sit_outs=before.sit_outs + 1)
            else:
                losses = 0 if player in match.winners else before.losses_in_a_row + (player in match.losers)
                table[player] = replace(before, wait=0, losses_in_a_row=losses)
    return table


def turn_levels(tickets: Mapping[int, int], table: Mapping[int, Standing]) -> dict[int, int]:
    """Each player's level, 0 first: those waiting, then newcomers by ticket, then those who just played."""

    def turn(player: int) -> tuple[int, int]:
        standing = table.get(player)
        if standing is None:
            return 1, tickets[player]
        return (0, -standing.wait) if standing.wait else (2, -standing.sit_outs)

    order = {key: level for level, key in enumerate(sorted(set(map(turn, tickets))))}
    return {player: order[turn(player)] for player in tickets}
