"""Wins, draws and losses, counted from the log."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, and_, case, func, or_, select

from balancer.game import Game
from bot.db.tables.lobbies import LobbyRow
from bot.db.tables.matches import MatchRow, SeatRow
from bot.guilds.scope import Tx
from bot.lobbies.store import lobby_in
from bot.matches.state import DRAW
from bot.stats.replay import finished


@dataclass(frozen=True)
class Tally:
    wins: int = 0
    draws: int = 0
    losses: int = 0

    @property
    def played(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def rate(self) -> float:
        return self.wins / self.played if self.played else 0


async def tallies(tx: Tx, game_id: str, *conditions: ColumnElement[bool]) -> dict[int, Tally]:
    """By player id, over the seats and matches that meet the conditions, counted as in `state.outcome`."""
    won, drew = SeatRow.team == MatchRow.winner, MatchRow.winner == DRAW
    lost = and_(~won, ~drew, SeatRow.moved_from.is_(None))
    rows = await tx.session.execute(
        select(SeatRow.player_id, *(func.count(case((kind, 1))) for kind in (won, drew, lost)))
        .join(MatchRow, SeatRow.match_id == MatchRow.id)
        .where(finished(tx, game_id), SeatRow.credited, SeatRow.team.is_not(None), *conditions)
        .group_by(SeatRow.player_id)
    )
    return {player_id: Tally(*counts) for player_id, *counts in rows}


def in_night(night_id: int) -> ColumnElement[bool]:
    lobbies = select(LobbyRow.id).where(or_(LobbyRow.id == night_id, LobbyRow.parent_id == night_id))
    return MatchRow.lobby_id.in_(lobbies)


async def game_meant(tx: Tx, text: str | None, channel_id: int) -> Game:
    """The game named or, failing that, the one being played in this channel, or the guild's usual one."""
    lobby = None if text else await lobby_in(tx, channel_id)
    return await tx.game(lobby.game_id if lobby else text)
