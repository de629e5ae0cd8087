"""The problem whose answer is the best completion of a draft."""

from dataclasses import replace

from balancer.draft.completion import TEAMS
from balancer.draft.rules import Draft
from balancer.problem import Problem
from balancer.seating import EMPTY, playable_roles


def remainder(draft: Draft) -> Problem:
    """The picks are pinned, and a rule that they have put out of reach gives way as little as it can."""
    picks = {pick.player_id: pick for pick in draft.picks}
    players = tuple(
        replace(p, lock_team=picks[p.id].team, lock_role=picks[p.id].role) if p.id in picks else p
        for p in draft.problem.players
    )
    pinned = replace(draft.problem, players=players)
    return (
        _with_minimums_in_reach(draft, pinned)
        if pinned.game.everyone_plays
        else _with_stand_ins(draft, pinned)
    )


def _with_stand_ins(draft: Draft, pinned: Problem) -> Problem:
    """For each seat that nobody plays, the next spare player in the rotation takes on its role."""
    completion, players = draft.completion, list(pinned.players)
    unfilled = [
        place.role for place, i in zip(completion.places, completion.sitting, strict=True) if i == EMPTY
    ]
    spare = [i for i, player in enumerate(players) if i not in completion.sitting and not player.locked]
    for role, i in zip(unfilled, sorted(spare, key=draft.completer.levels.__getitem__), strict=False):
        players[i] = replace(players[i], roles=(*players[i].roles, *filter(None, [role])))
    return replace(pinned, players=tuple(players))


def _with_minimums_in_reach(draft: Draft, pinned: Problem) -> Problem:
    game, completion = pinned.game, draft.completion
    assert game.everyone_plays
    seated = [
        (place.team, playable_roles(game, pinned.players[i])[0])
        for place, i in zip(completion.places, completion.sitting, strict=True)
        if i != EMPTY
    ]
    minimums = {
        role: min(least, *(seated.count((team, role)) for team in TEAMS))
        for role, least in game.minimums.items()
    }
    turnout = game.everyone_plays.model_copy(update={"minimums": minimums})
    return replace(pinned, game=game.model_copy(update={"everyone_plays": turnout}))
