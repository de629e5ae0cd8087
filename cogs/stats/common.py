"""What the three commands share."""

from bot.stats.tally import Tally
from cogs.ui.handlers import Limit, Option
from cogs.ui.options import game_names

# Each reads through the guild's whole log.
LOOKUPS = Limit("stats", 30, 30)
GAME = Option("The game; this lobby's, or the server's usual one, if left out", game_names)


def record(tally: Tally) -> str:
    return f"{tally.wins:,}W {tally.losses:,}L" + f" {tally.draws:,}D" * bool(tally.draws)
