"""Where everyone plays, the teams follow the queue: latecomers get a side and leavers drop out."""

from balancer import Seat
from balancer.unstack import side_for
from bot.db.tables.matches import SeatRow
from bot.live.match import WARM_UP, LiveMatch, Person, Placed
from bot.live.offers import bench_by_turn


def has_room(live: LiveMatch) -> bool:
    turnout = live.night.game.everyone_plays
    return turnout is not None and sum(live.tilt.heads) < turnout.most


async def place(live: LiveMatch, player_id: int) -> SeatRow:
    attendee = live.night.attendees[player_id]
    role = attendee.lock_role or (attendee.roles or live.night.game.role_names)[0]
    if barred := live.barred_from(player_id):
        return await live.sit(player_id, 3 - barred, role)
    seat = Seat(player_id, role, live.skills[player_id].sr[role])
    team = attendee.lock_team or side_for(live.problem(), live.teams, seat, live.margin, live.bots)
    return await live.sit(player_id, team, role)


async def seat_latecomers(live: LiveMatch) -> list[Placed]:
    turnout = live.night.game.everyone_plays
    if turnout is None:
        return []
    waiting = [p for _, p in bench_by_turn(live) if p.roles and not live.is_spectating(p.id)]
    admitted = waiting[: max(turnout.most - sum(live.tilt.heads), 0)]
    # Strongest first, so that the weaker ones can make up the difference.
    admitted.sort(key=lambda player: -live.skills[player.id].sr[player.roles[0]])
    placed = [live.placed(await place(live, player.id)) for player in admitted]
    # An order by skill would give away hidden ratings.
    return sorted(placed, key=lambda arrival: arrival.person.name.casefold())


def drop_leavers(live: LiveMatch) -> list[Person]:
    """A leaver keeps the result if they stayed past the warm-up, so that quitting dodges no loss."""
    leavers = live.absent if live.night.game.everyone_plays else []
    for seat in leavers:
        mark = live.mark(seat.player_id)
        stayed = live.play_began and (mark.joined_at is None or live.tx.now >= mark.joined_at + WARM_UP)
        mark.earned_result = seat.credited and bool(mark.earned_result or stayed)
        live.unseat(seat, credited=mark.earned_result)
    return [live.people[seat.player_id] for seat in leavers]
