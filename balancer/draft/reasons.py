"""Saying why a pick is refused, and why the teams can't be completed."""

from balancer.draft.completion import Pick
from balancer.draft.rules import Draft
from balancer.seating import EMPTY, playable_roles
from balancer.text import counted, listing


def objection(draft: Draft, pick: Pick) -> str | None:
    """Why the rules refuse a pick of someone who is here and unpicked; None if they allow it."""
    game, player = draft.problem.game, draft.player(pick.player_id)
    if pick.role not in draft.open_roles(pick.team):
        kind = f"{pick.role} " if game.has_roles and game.seats else ""
        return f"Team {pick.team} has no {kind}seat open for {player.name}."
    if player.lock_team not in (None, pick.team):
        return f"{player.name} is locked to Team {player.lock_team}."
    if player.lock_role not in (None, pick.role):
        return f"{player.name} is locked to {player.lock_role}."
    if pick.role not in playable_roles(game, player):
        return f"{pick.role} isn't {player.name}'s role."
    return harm(draft, draft.after(pick))


def harm(before: Draft, after: Draft) -> str | None:
    """What a change of picks would cost; None if it costs nothing."""
    if before.is_no_worse(after):
        return None
    was, now = before.completion, after.completion
    if now.quality[0] < was.quality[0]:
        return f"That would leave {shortfall(after)}."
    level = next(n for n, (a, b) in enumerate(zip(was.turnout, now.turnout, strict=True)) if b < a)
    players, turn = after.problem.players, after.completer.levels
    left_out = [p for i, p in enumerate(players) if turn[i] == level and i not in now.sitting]
    why = "is locked in" if level == 0 else "must play" if level == 1 else "is ahead in the rotation"
    return f"That would take a seat from {listing((p.name for p in left_out), 4, 'or')}, who {why}."


def shortfall(draft: Draft) -> str | None:
    """What the teams lack, such as "nobody for Team 2 Tank"; None if they can be completed."""
    game, completion = draft.problem.game, draft.completion
    if completion.unmet:
        return f"Team {completion.unmet[0].team} short of a {completion.unmet[0].role}"
    if EMPTY not in completion.sitting:
        return None
    # The seats that compete for the same few players as the empty one (Hall's condition).
    seats, rivals = [completion.sitting.index(EMPTY)], []
    for seat in seats:
        for own, player in enumerate(completion.sitting):
            if player != EMPTY and own not in seats and seat in completion.options[player]:
                seats.append(own)
                rivals.append(draft.problem.players[player].name)
    places = [completion.places[seat] for seat in sorted(seats)]
    labels = (f"Team {p.team} {p.role}" if p.role and game.has_roles else f"Team {p.team}" for p in places)
    where = listing(dict.fromkeys(labels))
    if not rivals:
        return f"nobody for {where}"
    return f"only {listing(rivals)} for {counted(len(seats), 'seat')} ({where})"
