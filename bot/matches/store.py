"""Finding a match, and moving it from one status to the next."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import bindparam, func, select, update

from balancer import Seat
from balancer.problem import Teams
from bot.db.tables.matches import MatchRow, SeatRow
from bot.errors import UserError
from bot.guilds.scope import Tx
from bot.matches.score import TeamNames, names_of
from bot.matches.state import OPEN, Status, advance, refusal

_LAST_NUMBER = select(func.max(MatchRow.number)).where(MatchRow.guild_id == bindparam("guild"))
_RESERVED = SeatRow.seated & bindparam("open")
_RESERVE = (
    update(SeatRow)
    .where(
        SeatRow.match_id == bindparam("match"), (SeatRow.reserved != _RESERVED) | SeatRow.vote.is_not(None)
    )
    .values(reserved=_RESERVED, vote=None)
)


@dataclass(frozen=True)
class MatchRef:
    id: int
    number: int
    lobby_id: int
    team_names: TeamNames
    in_tournament: bool

    @classmethod
    def of(cls, match: MatchRow) -> "MatchRef":
        return cls(match.id, match.number, match.lobby_id, names_of(match), match.in_tournament)

    def team_name(self, number: int) -> str:
        return self.team_names[number - 1]


async def open_matches(tx: Tx, lobby_id: int) -> list[MatchRow]:
    """Oldest first."""
    ids = tuple(match.id for match in await tx.find(MatchRow, status=OPEN) if match.lobby_id == lobby_id)
    return await tx.objects(MatchRow, id=ids)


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
    return await tx.objects(SeatRow, match_id=match.id)


async def last_number(tx: Tx) -> int:
    return (await tx.run(_LAST_NUMBER, guild=tx.guild_id)).scalar() or 0


async def move_to(tx: Tx, match: MatchRow, status: Status) -> None:
    """Change the status, and reserve or release the players to suit."""
    match.status = advance(match.number, match.status, status)
    match.revision += 1
    await tx.save_quietly(SeatRow, _RESERVE, {"match": match.id, "open": status in OPEN})


def teams_in(seats: Sequence[SeatRow]) -> Teams:
    one, two = (
        tuple(
            Seat(seat.player_id, seat.role or "", seat.sr)
            for seat in seats
            if seat.seated and seat.team == team
        )
        for team in (1, 2)
    )
    return one, two
