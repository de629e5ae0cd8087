"""Game files and rosters for the tests of games."""

import re
from pathlib import Path

from bot.lobbies.meaning import match_id_in
from bot.views.match import read_match

_MANUAL = (Path(__file__).parents[2] / "docs" / "games.md").read_text(encoding="utf-8")
# The manual's own examples, so that it can't drift from what works.
SHORTEST, LANES = re.findall(r"```toml\n(.*?)```", _MANUAL, re.DOTALL)
(LANES_ROSTER_START,) = re.findall(r"```csv\n(.*?)```", _MANUAL, re.DOTALL)

FIFTEEN = ["GK"] * 2 + ["Defender"] * 5 + ["Midfielder"] * 4 + ["Attacker"] * 4


def footballers(positions, ratings=None):
    ratings = ratings or [3 + i * 17 % 60 / 10 for i in range(len(positions))]
    rows = (f"F{i},{position},{ratings[i]:g}" for i, position in enumerate(positions))
    return "\n".join(["name,position,rating", *rows])


async def open_match(server):
    """The match that is open in the server's channel, as it is stored."""
    return await read_match(server.scope, await match_id_in(server.scope, server.channel.id, server.host.id))
