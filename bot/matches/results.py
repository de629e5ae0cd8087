"""Recording a result, and taking it back."""

from dataclasses import dataclass

from bot.db.tables.lobbies import LobbyRow
from bot.db.tables.matches import MatchRow
from bot.errors import UserError
from bot.guilds.scope import Actor, Guild, Tx
from bot.lobbies.night import load_night
from bot.lobbies.store import entries_of, require_lobby
from bot.matches.state import DRAW, Status
from bot.matches.store import move_to, require_match, seats_of
from bot.matches.teams import MatchRef


@dataclass(frozen=True)
class Undone:
    match: MatchRef
    # False where the night had moved on, so that the match was voided instead.
    reopened: bool


async def record(guild: Guild, match_id: int, revision: int | None, winner: int, actor: Actor) -> MatchRef:
    async with guild.write() as tx:
        match = await require_match(tx, match_id, Status.READY, revision=revision)
        await finish(tx, match, winner, actor)
        return MatchRef.of(match)


async def finish(tx: Tx, match: MatchRow, winner: int, actor: Actor) -> None:
    if winner not in (DRAW, 1, 2):
        raise UserError("The winner must be Team 1, Team 2 or a draw.")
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


async def undo(guild: Guild, match_id: int, revision: int | None = None) -> Undone:
    async with guild.write() as tx:
        match = await require_match(tx, match_id, Status.FINISHED, revision=revision)
        night = await load_night(tx, await tx.session.get_one(LobbyRow, match.lobby_id))
        seated = [night.attendees.get(seat.player_id) for seat in await seats_of(tx, match) if seat.seated]
        reopened = (
            not night.closed
            and night.match is None
            and night.game.id == match.game_id
            and night.own_history[-1].number == match.number
            and all(attendee and not attendee.elsewhere for attendee in seated)
        )
        await move_to(tx, match, Status.READY if reopened else Status.VOIDED)
        if reopened:
            match.winner = match.finished_at = match.reported_by = None
        return Undone(MatchRef.of(match), reopened)


async def last_result(guild: Guild, channel_id: int) -> int:
    """The id of the latest finished match in this channel or, with none here, in the guild."""
    async with guild.read() as tx:
        finished = tx.select(MatchRow, MatchRow.status == Status.FINISHED).join(LobbyRow)
        here_first = (
            (LobbyRow.channel_id == channel_id).desc(),
            MatchRow.finished_at.desc(),
            MatchRow.number.desc(),
        )
        if match := await tx.first(finished.order_by(*here_first)):
            return match.id
    raise UserError("There is no result to take back.")
