"""What follows from a change, in the transaction that made it."""

from datetime import timedelta

from bot import panels, timers
from bot.db.changes import RecordingSession, RowChange
from bot.db.tables.guilds import GuildRow
from bot.db.tables.lobbies import DuoRequestRow, EntryRow, LobbyRow, WishRow
from bot.db.tables.matches import MatchRow, SeatRow
from bot.db.tables.roster import PlayerRow
from bot.events.follow import follow_advance_teams, follow_events
from bot.guilds.scope import Panel, Tx
from bot.live import triggers
from bot.lobbies import clocks, voice
from bot.lobbies.duos import REQUEST_PANEL
from bot.lobbies.pings import PING_TIMER
from bot.lobbies.store import open_lobbies
from bot.lobbies.summary import outdate_summaries
from bot.matches.log import tonight
from bot.matches.state import OPEN, Status, result_changed
from bot.panels import Follows
from bot.stats import ratings
from bot.stats.follow import follow_standing
from bot.tournaments.follow import follow_tournaments
from bot.workflows import proofs

# The columns of an entry that made teams don't show.
_QUEUE_ONLY = {"afk", "afk_until", "active_at", "ready", "ticket"}


async def follow_up(tx: Tx) -> list[Panel]:
    changes = await tx.changes()
    # First, since the matches that these open and cancel have follow-ups of their own.
    await follow_advance_teams(tx, changes)
    await follow_tournaments(tx, changes)
    if await proofs.withdraw_outdated(tx, changes):
        changes = await tx.changes()
    lobbies = _changed_lobbies(changes)
    # Lobbies share their players, so a match in one shows in the others.
    everywhere = changes.touched(GuildRow, PlayerRow, MatchRow, SeatRow) or changes.changed_in_bulk(WishRow)
    reseated = {c.row.match_id for c in changes.changes_to(SeatRow) if c.touches("team", "role", "seated")}
    joined = {c.row.lobby_id for c in changes.changes_to(EntryRow) if c.touches("lobby_id") and not c.deleted}

    for change in changes.changes_to(MatchRow):
        await _follow_match(tx, change, reseated=change.row.id in reseated)
    for lobby in await open_lobbies(tx) if everywhere else [await tx.get(LobbyRow, i) for i in lobbies]:
        if lobby and not lobby.closed_at:
            await clocks.follow_lobby(tx, lobby, queue_changed=lobby.id in lobbies)
            if lobby.id in joined:
                await clocks.watch_for_idlers(tx, lobby)
                if lobby.options.ping_when_short:
                    await timers.schedule(tx, PING_TIMER, lobby.id, 0)
            if lobby.id in lobbies:
                await triggers.follow_queue(tx, lobby)
    for opened in changes.changes_to(LobbyRow):
        await voice.follow_options(tx, opened)
        if opened.added:
            panels.post(tx, panels.LOBBY, opened.row.id, lobby_id=opened.row.id)
    for request in changes.changes_to(DuoRequestRow):
        panels.outdate(tx, REQUEST_PANEL, request.row.id)
    await follow_standing(tx, changes)
    await follow_events(tx, changes)
    for change in filter(result_changed, changes.changes_to(MatchRow)):
        await _read_results_ahead(tx, await tx.one(LobbyRow, change.row.lobby_id))
    return await panels.store_marks(tx, lobbies, everywhere=everywhere)


async def _read_results_ahead(tx: Tx, lobby: LobbyRow) -> None:
    """Spare the panels a transaction. An older lobby may have too many results to read under the lock."""
    first = await tx.one(LobbyRow, lobby.night_id)
    if not lobby.closed_at and tx.now - first.opened_at < timedelta(days=1):
        await tonight(tx, first.id)


def _changed_lobbies(changes: RecordingSession) -> dict[int, Follows]:
    """By id, with the least that a panel must follow to be outdated."""
    lobbies: dict[int, Follows] = {}
    entries = changes.changes_to(EntryRow)
    for entry in entries:
        lobbies |= dict.fromkeys({entry.row.lobby_id, entry.was("lobby_id")} - {None}, Follows.QUEUE)
    rearranged = [
        *(entry.row.lobby_id for entry in entries if not entry.before.keys() <= _QUEUE_ONLY),
        *(wish.row.lobby_id for wish in changes.changes_to(WishRow)),
        *(lobby.row.id for lobby in changes.changes_to(LobbyRow)),
    ]
    return lobbies | dict.fromkeys(rearranged, Follows.LOBBY)


async def _follow_match(tx: Tx, change: RowChange[MatchRow], *, reseated: bool) -> None:
    match, was = change.row, change.was("status")
    lobby = await tx.one(LobbyRow, match.lobby_id)
    if (was in OPEN) != (match.status in OPEN):
        await clocks.follow_match(tx, lobby, match)
    await triggers.follow_match(tx, lobby, change, reseated=reseated)
    await ratings.follow_result(tx, change)
    if lobby.closed_at:
        outdate_summaries(tx, lobby)
    # An edit notifies nobody, so new teams get a new message.
    if match.status in OPEN and (change.added or (was, match.status) == (Status.DRAFTING, Status.READY)):
        panels.post(tx, panels.MATCH, match.id, lobby_id=lobby.id)
    else:
        panels.outdate(tx, panels.MATCH, match.id)
