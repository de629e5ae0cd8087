"""Recording a result."""

from sqlalchemy import bindparam, select, update

from bot import panels
from bot.db.tables.lobbies import EntryRow
from bot.db.tables.matches import MatchRow, SeatRow
from bot.guilds.scope import Actor, Guild, Tx
from bot.lobbies.store import require_lobby
from bot.matches.score import Score, check_result
from bot.matches.state import OPEN, Status
from bot.matches.store import MatchRef, move_to, require_match, seats_of
from bot.workflows.rematch import continue_series

_TOOK_PART = EntryRow.player_id.in_(select(SeatRow.player_id).where(SeatRow.match_id == bindparam("match")))
# Someone who waits in several lobbies isn't idle in any of them.
_KEEP_ACTIVE = (
    update(EntryRow)
    .where(_TOOK_PART, (EntryRow.lobby_id != bindparam("lobby")) | ~EntryRow.afk)
    .values(active_at=bindparam("now"))
)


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
        match = await require_match(tx, match_id, Status.READY, revision=revision)
        await finish(tx, match, winner, actor, score)
        if repost:
            panels.post(tx, panels.MATCH, match.id, lobby_id=match.lobby_id)
        return MatchRef.of(match)


async def finish(tx: Tx, match: MatchRow, winner: int, actor: Actor, score: Score | None = None) -> None:
    match.score_one, match.score_two = check_result(winner, score) or (None, None)
    lobby = await require_lobby(tx, match.lobby_id)
    match.winner, match.finished_at, match.reported_by = winner, tx.now, actor.user_id
    await move_to(tx, match, Status.FINISHED)
    await tx.save_quietly(EntryRow, _KEEP_ACTIVE, {"now": tx.now, "lobby": lobby.id, "match": match.id})
    if not match.reopened:
        await _count_turn(tx, match)
    if match.best_of:
        await continue_series(tx, match, await seats_of(tx, match))


async def _count_turn(tx: Tx, match: MatchRow) -> None:
    entries = {entry.player_id: entry for entry in await tx.find(EntryRow, lobby_id=match.lobby_id)}
    others = [(m, await tx.find(SeatRow, match_id=m.id)) for m in await tx.find(MatchRow, status=OPEN)]
    playing = {seat.player_id for _, seats in others for seat in seats if seat.reserved}
    present = {player_id for player_id, entry in entries.items() if not entry.afk} - playing
    own = await tx.find(SeatRow, match_id=match.id)
    # A sit-out is earned by waiting, not by being away.
    lose_credit = [seat for seat in own if seat.team is None and seat.player_id not in present]
    # Matches that run side by side are one turn, which the first of them to end has now counted.
    counted = {seat.player_id for seat in own if seat.credited and seat not in lose_credit}
    for other, seats in others:
        if (other.lobby_id, other.status, other.reopened) == (match.lobby_id, Status.READY, False):
            lose_credit += [seat for seat in seats if seat.team is None and seat.player_id in counted]
    for seat in await tx.objects(SeatRow, id=tuple(seat.id for seat in lose_credit)):
        seat.credited = False
    seated = {seat.player_id for seat in own if seat.seated}
    volunteers = tuple(e.id for e in entries.values() if e.volunteer_role and e.player_id in seated)
    for entry in await tx.objects(EntryRow, id=volunteers):
        entry.volunteer_role = None
