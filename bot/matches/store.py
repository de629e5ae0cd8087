"""Naming a match outside its transaction, and numbering the next."""

from dataclasses import dataclass

from sqlalchemy import bindparam, func, select

from balancer import Seat
from balancer.problem import Teams
from bot.db.tables.matches import MatchRow
from bot.guilds.scope import Tx
from bot.matches.score import TeamNames, names_of

_LAST_NUMBER = select(func.max(MatchRow.number)).where(MatchRow.guild_id == bindparam("guild"))


@dataclass(frozen=True)
class MatchRef:
    id: int
    number: int
    lobby_id: int
    team_names: TeamNames

    @classmethod
    def of(cls, match: MatchRow) -> "MatchRef":
        return cls(match.id, match.number, match.lobby_id, names_of(match))

    def team_name(self, number: int) -> str:
        return self.team_names[number - 1]


async def last_number(tx: Tx) -> int:
    return (await tx.rows(_LAST_NUMBER, guild=tx.guild_id))[0][0] or 0


def teams_in(match: MatchRow) -> Teams:
    one, two = (
        tuple(Seat(seat.player_id, seat.role or "", seat.sr) for seat in match.seated if seat.team == team)
        for team in (1, 2)
    )
    return one, two
