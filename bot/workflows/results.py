"""Recording a result."""

from bot import panels
from bot.db.tables.matches import MatchRow, SeatState
from bot.facts import ResultRecorded
from bot.guilds.scope import Actor, Guild
from bot.lobbies.lobby import Lobby
from bot.lobbies.store import require_match
from bot.matches.score import Score, check_result
from bot.matches.state import Status, move_to
from bot.matches.store import MatchRef


async def record(
    guild: Guild,
    match_id: int,
    revision: int | None,
    winner: int,
    actor: Actor,
    score: Score | None = None,
    *,
    repost: bool = False,
) -> MatchRef:
    async with guild.write() as tx:
        lobby, match = await require_match(tx, match_id, Status.READY, revision=revision)
        finish(lobby, match, winner, actor.user_id, score)
        if repost:
            panels.post(tx, panels.MATCH, match.id, lobby_id=match.lobby_id)
        return MatchRef.of(match)


def finish(
    lobby: Lobby, match: MatchRow, winner: int, reported_by: int | None, score: Score | None = None
) -> None:
    match.score_one, match.score_two = check_result(winner, score) or (None, None)
    match.winner, match.finished_at, match.reported_by = winner, lobby.now, reported_by
    move_to(match, Status.FINISHED)
    if not match.reopened:
        _count_turn(lobby, match)
    lobby.note(ResultRecorded(match))


def _count_turn(lobby: Lobby, match: MatchRow) -> None:
    for player_id, seat in match.seats.items():
        # A sit-out is earned by waiting, not by being away.
        if seat.state is SeatState.SITTING_OUT and not lobby.is_available(player_id):
            seat.become(SeatState.WATCHING)
        elif seat.state.seated and player_id in lobby.entries:
            lobby.entries[player_id].volunteer_role = None
    # Matches that run side by side are one turn, which the first of them to end has now counted.
    counted = {player_id for player_id, seat in match.seats.items() if seat.state.counted}
    for other in (other for other in lobby.matches if other.status is Status.READY and not other.reopened):
        for player_id in counted & other.seats.keys():
            if other.seats[player_id].state is SeatState.SITTING_OUT:
                other.seats[player_id].become(SeatState.WATCHING)
