"""Telling an open match that something has changed.

The match catches up through a timer that is due at once. So a burst of joins is handled in one go, and a
change that was committed just before a restart is still followed up. Most changes leave a match with
nothing to do, and set no timer.
"""

from sqlalchemy import bindparam, exists, or_, select

from balancer.game import Game
from bot import timers
from bot.db.tables.live import LiveMatchRow
from bot.db.tables.lobbies import EntryRow, LobbyRow
from bot.db.tables.matches import MatchRow, SeatRow
from bot.guilds.scope import Tx
from bot.lobbies.options import LobbyOptions
from bot.matches.state import OPEN, Status

CATCH_UP_TIMER = "live.catch_up"
DRAFT_LEAVER_TIMER = "draft.leaver"

_OFFERING = exists().where(LiveMatchRow.match_id == MatchRow.id, LiveMatchRow.offer_message_id.is_not(None))
_WITH_OFFER = select(MatchRow.id).where(MatchRow.id == bindparam("match"), _OFFERING)
_HERE = exists().where(
    EntryRow.lobby_id == bindparam("lobby"), EntryRow.player_id == SeatRow.player_id, ~EntryRow.afk
)
_SOMEONE_GONE = exists().where(SeatRow.match_id == MatchRow.id, SeatRow.seated, ~_HERE)
_OPEN = select(MatchRow.id, MatchRow.status, _SOMEONE_GONE, _OFFERING).where(
    MatchRow.lobby_id == bindparam("lobby"), or_(*(MatchRow.status == status for status in OPEN))
)


async def lobby_changed(tx: Tx, lobby: LobbyRow) -> None:
    """Call when someone joins, leaves, goes AFK or comes back, and when the lobby's options change."""
    always = _is_live(await tx.game(lobby.game_id), LobbyOptions.model_validate(lobby.options))
    for match_id, status, gone, offering in await tx.rows(_OPEN, lobby=lobby.id):
        if status == Status.READY and (always or gone or offering):
            await match_changed(tx, match_id)
        elif gone:
            await timers.schedule(tx, DRAFT_LEAVER_TIMER, match_id, 0)


async def match_began(tx: Tx, match: MatchRow, game: Game, options: LobbyOptions) -> None:
    tx.add(LiveMatchRow(match_id=match.id, teams_at=tx.now, reshuffles=0, offered=[]))
    if _is_live(game, options):
        await match_changed(tx, match.id)


async def match_changed(tx: Tx, match_id: int) -> None:
    """Call when an open match's line-up or status changes."""
    await timers.schedule(tx, CATCH_UP_TIMER, match_id, 0)


async def match_ended(tx: Tx, match_id: int) -> None:
    if await tx.rows(_WITH_OFFER, match=match_id):
        await match_changed(tx, match_id)


def _is_live(game: Game, options: LobbyOptions) -> bool:
    """Whether any change may matter: latecomers get a side, or the watch is on."""
    return bool(game.everyone_plays) or options.watches(game)
