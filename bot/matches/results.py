"""Recording a result."""

from bot.db.tables.matches import MatchRow
from bot.guilds.scope import Actor, Guild, Tx
from bot.lobbies.store import entries_of, require_lobby
from bot.matches.score import Score, check_result
from bot.matches.state import Status
from bot.matches.store import move_to, require_match
from bot.matches.teams import MatchRef
from bot.stats.ratings import result_changed


async def record(
    guild: Guild, match_id: int, revision: int | None, winner: int, actor: Actor, score: Score | None = None
) -> MatchRef:
    async with guild.write() as tx:
        match = await require_match(tx, match_id, Status.READY, revision=revision)
        await finish(tx, match, winner, actor, score)
        return MatchRef.of(match)


async def finish(tx: Tx, match: MatchRow, winner: int, actor: Actor, score: Score | None = None) -> None:
    match.score_one, match.score_two = check_result(winner, score) or (None, None)
    entries = {
        entry.player_id: entry for entry in await entries_of(tx, await require_lobby(tx, match.lobby_id))
    }
    match.winner, match.finished_at, match.reported_by = winner, tx.now, actor.user_id
    for seat in await move_to(tx, match, Status.FINISHED):
        entry = entries.get(seat.player_id)
        if seat.team is None:
            # A sit-out is earned by waiting, not by being away.
            seat.credited = entry is not None and not entry.afk
        if entry and not entry.afk:
            entry.active_at = tx.now
        if entry and seat.seated:
            entry.volunteer_role = None
    await result_changed(tx, match, new=True)
