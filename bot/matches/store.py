"""Finding a match, and moving it from one status to the next."""

from collections.abc import Sequence

from sqlalchemy import bindparam, func, select

from bot.db.tables.lobbies import LobbyRow
from bot.db.tables.matches import MatchRow, SeatRow
from bot.errors import UserError
from bot.guilds.scope import Guild, Tx
from bot.live.changes import match_changed, match_ended
from bot.lobbies.nudge import BREAK_SECONDS, tend_in
from bot.matches.state import OPEN, Status, advance, refusal

# Busy queries are built once. With a guild filter, SQLite would scan the guild's seats for this one.
_SEATS = select(SeatRow).where(SeatRow.match_id == bindparam("match")).order_by(SeatRow.id)


async def open_match(tx: Tx, lobby_id: int) -> MatchRow | None:
    return await tx.first(tx.select(MatchRow, MatchRow.lobby_id == lobby_id, MatchRow.status.in_(OPEN)))


async def open_match_id(guild: Guild, lobby_id: int) -> int:
    async with guild.read() as tx:
        if match := await open_match(tx, lobby_id):
            return match.id
    raise UserError("No match is open in this lobby. A host can press Balance or Draft.")


async def require_match(tx: Tx, match_id: int, *statuses: Status, revision: int | None = None) -> MatchRow:
    """The match, provided that it is in one of `statuses` and is still what the clicked panel showed."""
    match = await tx.get(MatchRow, match_id)
    if match is None:
        raise UserError("That match doesn't exist in this server.")
    if statuses and match.status not in statuses:
        raise refusal(match.number, match.status)
    if revision is not None and revision != match.revision:
        raise UserError(
            f"Match {match.number} changed just before your click. Look at the panel and try again."
        )
    return match


async def seats_of(tx: Tx, match: MatchRow) -> Sequence[SeatRow]:
    return (await tx.session.scalars(_SEATS, {"match": match.id})).all()


async def last_number(tx: Tx) -> int:
    return await tx.first(select(func.max(MatchRow.number)).where(MatchRow.guild_id == tx.guild_id)) or 0


async def move_to(tx: Tx, match: MatchRow, status: Status) -> Sequence[SeatRow]:
    """Change the status, and reserve or release the players to suit. Returns the seats."""
    was_open = match.status in OPEN
    match.status = advance(match.number, match.status, status)
    match.revision += 1
    if was_open and status not in OPEN:
        await tend_in(tx, await tx.session.get_one(LobbyRow, match.lobby_id), BREAK_SECONDS)
    seats = await seats_of(tx, match)
    for seat in seats:
        seat.reserved, seat.vote = seat.seated and status in OPEN, None
    await (match_changed if status in OPEN else match_ended)(tx, match.id)
    return seats
