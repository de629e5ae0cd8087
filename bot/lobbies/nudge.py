"""Asking for a lobby to be looked at again. `automation` does the looking, when the timer fires."""

from bot import timers
from bot.db.tables.lobbies import LobbyRow
from bot.guilds.scope import Tx
from bot.live.changes import lobby_changed
from bot.lobbies.options import LobbyOptions

TEND_TIMER = "lobby.tend"
IDLE_TIMER = "lobby.idle"
# Time to take back a wrong result before a lobby that runs itself moves on.
BREAK_SECONDS = 30
# How long such a lobby waits for a result.
ABANDONED_HOURS = 3


async def nudge(tx: Tx, lobby: LobbyRow) -> None:
    """Call after any change to the queue. An open match, a ready check or auto-start may have to follow."""
    await lobby_changed(tx, lobby)
    await tend_in(tx, lobby, 0)


async def tend_in(tx: Tx, lobby: LobbyRow, seconds: float) -> None:
    if lobby.ready_until or LobbyOptions.model_validate(lobby.options).auto_start:
        await timers.schedule(tx, TEND_TIMER, lobby.id, seconds)


async def watch_for_idlers(tx: Tx, lobby: LobbyRow) -> None:
    minutes = LobbyOptions.model_validate(lobby.options).idle_minutes
    if minutes and not await timers.is_set(tx, IDLE_TIMER, lobby.id):
        await timers.schedule(tx, IDLE_TIMER, lobby.id, 60 * minutes)
