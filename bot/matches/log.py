"""Reading the log of finished matches."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby

from sqlalchemy import bindparam, func, or_, select

from balancer.rotation import Round
from bot.db.tables.lobbies import LobbyRow
from bot.db.tables.matches import MatchRow, SeatRow
from bot.guilds.scope import Tx
from bot.matches.state import Outcome, Status, outcome

_NIGHT = select(LobbyRow.id).where(
    or_(LobbyRow.id == bindparam("night"), LobbyRow.parent_id == bindparam("night"))
)
_TONIGHT = (
    select(MatchRow.number, MatchRow.lobby_id, MatchRow.winner, MatchRow.map_name)
    .add_columns(SeatRow.player_id, SeatRow.team, SeatRow.moved_from)
    .join(SeatRow, SeatRow.match_id == MatchRow.id)
    .where(MatchRow.lobby_id.in_(_NIGHT), MatchRow.status == Status.FINISHED, SeatRow.credited)
    .order_by(MatchRow.finished_at, MatchRow.number)
)


@dataclass(frozen=True)
class Played:
    """A finished match, with everyone who was credited for playing or for sitting out."""

    number: int
    lobby_id: int
    winner: int
    map_name: str | None
    teams: tuple[frozenset[int], frozenset[int]]
    benched: frozenset[int]
    outcomes: Mapping[int, Outcome | None]

    def round(self, streaks_after: int) -> Round:
        counted = self.outcomes if self.number > streaks_after else {}
        return Round(
            played=frozenset(self.outcomes),
            benched=self.benched,
            winners=frozenset(player for player, result in counted.items() if result is Outcome.WIN),
            losers=frozenset(player for player, result in counted.items() if result is Outcome.LOSS),
        )


async def tonight(tx: Tx, night_id: int) -> list[Played]:
    """The finished matches of every lobby of one night, oldest first."""
    rows = await tx.rows(_TONIGHT, night=night_id)
    matches = []
    for (number, lobby_id, winner, map_name), group in groupby(rows, key=lambda row: tuple(row[:4])):
        seats = [row[4:] for row in group]
        one, two, bench = (frozenset(i for i, own, _ in seats if own == team) for team in (1, 2, None))
        outcomes = {i: outcome(team, winner, moved=bool(moved)) for i, team, moved in seats if team}
        matches.append(Played(number, lobby_id, winner, map_name, (one, two), bench, outcomes))
    return matches


async def logged_wins(tx: Tx) -> defaultdict[int, Counter[str]]:
    """Wins in this guild's log, by player id and game id. Imported wins come on top."""
    rows = await tx.session.execute(
        select(SeatRow.player_id, MatchRow.game_id, func.count())
        .join(MatchRow, SeatRow.match_id == MatchRow.id)
        .where(MatchRow.guild_id == tx.guild_id, MatchRow.status == Status.FINISHED)
        .where(SeatRow.credited, SeatRow.team == MatchRow.winner)
        .group_by(SeatRow.player_id, MatchRow.game_id)
    )
    wins: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for player_id, game_id, count in rows:
        wins[player_id][game_id] = count
    return wins
