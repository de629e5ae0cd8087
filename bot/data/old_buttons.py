"""Disarming the buttons that were posted after the moment that a restore goes back to.

Their ids and revisions would otherwise be given out again, and a click would act on something else.
"""

import secrets

from sqlalchemy import column, delete, func, insert, select, table, update
from sqlalchemy.ext.asyncio import AsyncSession

from bot.data.rows import highest_id, tables
from bot.db.tables.lobbies import LobbyRow
from bot.db.tables.matches import MatchRow
from bot.db.tables.panels import PanelRow
from bot.db.tables.tournaments import TournamentRow
from bot.panels import Follows
from bot.stats import live_board

_SQLITE_COUNTERS = table("sqlite_sequence", column("name"), column("seq"))
_LEAST_GAP, _MOST_GAP = 10**7, 10**8


async def disarm(session: AsyncSession) -> None:
    # How far the counters had got is unknown if the database was lost. A random gap also keeps two
    # restores of one backup apart.
    gap = _LEAST_GAP + secrets.randbelow(_MOST_GAP - _LEAST_GAP)
    await _skip_ids(session, gap)
    open_lobbies = select(LobbyRow.id).where(LobbyRow.closed_at.is_(None))
    for own in (MatchRow, TournamentRow):
        await session.execute(
            update(own).where(own.lobby_id.in_(open_lobbies)).values(revision=own.revision + gap)
        )
    # Sign-ups and the live leaderboard belong to no lobby.
    live = (
        PanelRow.lobby_id.in_(open_lobbies)
        | (PanelRow.follows > Follows.NOTHING.value)
        | (PanelRow.kind == live_board.PANEL)
    )
    await session.execute(update(PanelRow).where(live).values(version=PanelRow.version + 1))


async def _skip_ids(session: AsyncSession, gap: int) -> None:
    for own in (each for each in tables() if "guild_id" in each.c):
        last = await highest_id(session, own) + gap
        if session.get_bind().dialect.name == "postgresql":
            counter = func.pg_get_serial_sequence(own.name, "id")
            await session.execute(select(func.setval(counter, func.greatest(last, func.nextval(counter)))))
        else:
            await session.execute(delete(_SQLITE_COUNTERS).where(_SQLITE_COUNTERS.c.name == own.name))
            await session.execute(insert(_SQLITE_COUNTERS).values(name=own.name, seq=last))
