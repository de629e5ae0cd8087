"""The story of a night, for when its lobby closes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from bot.db.tables.roster import PlayerRow
from bot.guilds.scope import Tx
from bot.matches.log import Played
from bot.matches.state import Outcome
from bot.roster.player import RosterPlayer, display_names


@dataclass(frozen=True)
class Record:
    name: str
    wins: int
    draws: int
    losses: int
    sit_outs: int


@dataclass(frozen=True)
class Summary:
    matches: tuple[Played, ...]
    # Best record first.
    records: tuple[Record, ...]


async def summarise(tx: Tx, matches: Sequence[Played]) -> Summary:
    results = Counter((player, result) for match in matches for player, result in match.outcomes.items())
    sit_outs = Counter(player for match in matches for player in match.benched)
    ids = {player for player, _ in results} | sit_outs.keys()
    rows = await tx.all(tx.select(PlayerRow, PlayerRow.id.in_(ids), ~PlayerRow.is_bot))
    records = (
        Record(name, results[i, Outcome.WIN], results[i, Outcome.DRAW], results[i, Outcome.LOSS], sit_outs[i])
        for i, name in display_names([RosterPlayer.from_row(row) for row in rows]).items()
    )
    return Summary(
        tuple(matches), tuple(sorted(records, key=lambda r: (-r.wins, r.losses, r.name.casefold())))
    )
