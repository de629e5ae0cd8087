"""Choosing captains: those named, and otherwise the closest-rated pair on a role."""

from collections.abc import Mapping
from itertools import product

from balancer.draft.completion import TEAMS, Pick
from balancer.draft.rules import Draft


def seats_for(draft: Draft, player_id: int, team: int) -> list[Pick]:
    """A player's legal seats in a team or, with none, those in their roles or, with none, any."""
    own = [Pick(player_id, team, role) for role in draft.player(player_id).roles]
    return (
        [pick for pick in draft.options(team) if pick.player_id == player_id]
        or [pick for pick in own if draft.fits(pick)]
        or [Pick(player_id, team, role) for role in draft.open_roles(team)]
    )


def with_captains(draft: Draft, named: Mapping[int, int]) -> Draft:
    """Give each empty team its first player. `named` holds player ids by team."""
    if all(draft.team(team) for team in TEAMS):
        return draft
    one, two = (
        draft.team(team)[:1]
        or (seats_for(draft, named[team], team) if team in named else [])
        or [pick for pick in draft.options(team) if pick.player_id not in named.values()]
        for team in TEAMS
    )
    skill = {pick: draft.skill(pick) for pick in (*one, *two)}
    dislike = {pick: [*draft.player(pick.player_id).roles, pick.role].index(pick.role) for pick in skill}

    def distance(pair: tuple[Pick, Pick]) -> tuple[float, ...]:
        a, b = pair
        named_dislike = dislike[a] * (1 in named) + dislike[b] * (2 in named)
        # Team 1 picks first, so it goes to the weaker of the two.
        gap = skill[a] - skill[b]
        return named_dislike, a.role != b.role, abs(gap), gap > 0, dislike[a] + dislike[b], -skill[a]

    pairs = sorted(((a, b) for a, b in product(one, two) if a.player_id != b.player_id), key=distance)
    best = None
    for pair in pairs:
        way = draft.after(*(pick for pick in pair if pick not in draft.picks))
        if draft.is_no_worse(way):
            return way
        # A host may name captains whom the rules would refuse. Then the least harm is done.
        if best is None or not way.is_no_worse(best):
            best = way
    return best or draft
