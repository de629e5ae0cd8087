"""Which changes an open match has to catch up with.

The match catches up through a timer that is due at once. So a burst of joins is handled in one go, and a
change that was committed just before a restart is still followed up. Most changes leave a match with
nothing to do, and set no timer.
"""

from balancer.game import Game
from bot import panels, timers
from bot.config.lobby import LobbyOptions
from bot.db.changes import RowChange
from bot.db.tables.lobbies import EntryRow, LobbyRow
from bot.db.tables.matches import MatchRow, SeatRow
from bot.drafts.store import DRAFT_LEAVER_TIMER
from bot.guilds.scope import Tx
from bot.matches.state import OPEN, Status
from bot.matches.store import open_matches

CATCH_UP_TIMER = "live.catch_up"


async def follow_queue(tx: Tx, lobby: LobbyRow) -> None:
    for match in await open_matches(tx, lobby.id):
        here = {entry.player_id for entry in await tx.find(EntryRow, lobby_id=lobby.id) if not entry.afk}
        gone = any(s.seated and s.player_id not in here for s in await tx.find(SeatRow, match_id=match.id))
        if match.status == Status.READY:
            live = _is_live(await tx.game(lobby.game_id), lobby.options)
            if live or gone or await panels.exists(tx, panels.OFFER, match.id):
                await timers.schedule(tx, CATCH_UP_TIMER, match.id, 0)
        elif gone:
            await timers.schedule(tx, DRAFT_LEAVER_TIMER, match.id, 0)


async def follow_match(tx: Tx, lobby: LobbyRow, change: RowChange[MatchRow], *, reseated: bool) -> None:
    match = change.row
    if change.added:
        if match.status != Status.READY:
            return
        # A tournament's team can start with a seat empty.
        needed = match.in_tournament or _is_live(await tx.game(match.game_id), lobby.options)
    else:
        needed = (match.status in OPEN and change.touches("status")) or (
            match.status == Status.READY and reseated
        )
    if needed:
        await timers.schedule(tx, CATCH_UP_TIMER, match.id, 0)


def _is_live(game: Game, options: LobbyOptions) -> bool:
    """Whether any change may matter: latecomers get a side, or the watch is on."""
    return bool(game.everyone_plays) or options.watches(game)
