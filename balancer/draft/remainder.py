"""The problem whose answer is the best completion of a draft."""

from dataclasses import replace

from balancer.draft.rules import Draft
from balancer.problem import Problem
from balancer.seating import EMPTY


def remainder(draft: Draft) -> Problem:
    """The picks are pinned. A seat that nobody left plays goes to the next spare player in the rotation."""
    players, completion = list(draft.problem.players), draft.completion
    for pick in draft.picks:
        index = draft.completer.index[pick.player_id]
        players[index] = replace(players[index], lock_team=pick.team, lock_role=pick.role)
    seats = zip(completion.places, completion.sitting, strict=True)
    unfilled = [place.role for place, index in seats if index == EMPTY and place.role]
    spare = [i for i, player in enumerate(players) if i not in completion.sitting and not player.locked]
    for role, index in zip(unfilled, sorted(spare, key=draft.completer.levels.__getitem__), strict=False):
        players[index] = replace(players[index], roles=(*players[index].roles, role))
    return replace(draft.problem, players=tuple(players))
