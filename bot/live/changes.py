"""Telling an open match that something has changed.

The match catches up through a timer that is due at once. So a burst of joins is handled in one go, and a
change that was committed just before a restart is still followed up.
"""

from sqlalchemy import select

from bot import timers
from bot.db.tables.matches import MatchRow
from bot.guilds.scope import Tx
from bot.matches.state import Status

CATCH_UP_TIMER = "live.catch_up"


async def lobby_changed(tx: Tx, lobby_id: int) -> None:
    """Call when someone joins, leaves, goes AFK or comes back, and when the lobby's options change."""
    ready = select(MatchRow.id).where(MatchRow.lobby_id == lobby_id, MatchRow.status == Status.READY)
    if match_id := await tx.first(ready):
        await match_changed(tx, match_id)


async def match_changed(tx: Tx, match_id: int) -> None:
    """Call when a match's line-up or status changes."""
    await timers.schedule(tx, CATCH_UP_TIMER, match_id, 0)
