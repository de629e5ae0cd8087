"""Writing the roster as CSV."""

import csv
import io
from collections.abc import Iterable, Sequence

from bot.guilds.scope import Guild
from bot.matches.log import logged_wins
from bot.roster.files.columns import columns_for, values_of
from bot.roster.lookup import on_roster
from bot.roster.player import RosterPlayer


def write_csv(rows: Iterable[Sequence[str]]) -> bytes:
    """CSV that Excel opens with accents intact."""
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode("utf-8-sig")


async def export(guild: Guild, game_name: str | None) -> bytes:
    async with guild.read() as tx:
        game, wins = await tx.game(game_name), await logged_wins(tx)
        players = [RosterPlayer.from_row(row) for row in await tx.all(on_roster(tx))]
    columns = columns_for(game)
    rows = (values_of(game, player, wins[player.id]) for player in players)
    return write_csv(
        [[c.key for c in columns], *([c.text(values[c.key]) for c in columns] for values in rows)]
    )
