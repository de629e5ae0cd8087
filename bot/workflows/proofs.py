"""Withdrawing "no fairer teams exist" once the question that it answered has changed."""

from bot.config.guild import GuildConfig
from bot.db.changes import RecordingSession
from bot.db.tables.guilds import GuildRow
from bot.db.tables.lobbies import EntryRow, LobbyRow, WishRow
from bot.db.tables.matches import MatchRow, SeatRow
from bot.db.tables.roster import PlayerRow
from bot.guilds.games import find_game
from bot.guilds.scope import Tx
from bot.matches.state import Status, result_changed
from bot.matches.store import seats_of

_SET_FOR_TONIGHT = {"lock_team", "lock_role", "must_play", "modifier", "roles"}


async def withdraw_outdated(tx: Tx, changes: RecordingSession) -> bool:
    """Says whether any was. Reads nothing unless a change could bear on one."""
    lobbies = {wish.row.lobby_id for wish in changes.changes_to(WishRow)} | {
        lobby.row.id
        for lobby in changes.changes_to(LobbyRow)
        if (old := lobby.before.get("options"))
        and (old.weights, old.rotation) != (lobby.row.options.weights, lobby.row.options.rotation)
    }
    players = {c.row.player_id for c in changes.changes_to(EntryRow) if c.before.keys() & _SET_FOR_TONIGHT}
    players |= {c.row.player_id for c in changes.changes_to(SeatRow) if "locked" in c.before}
    players |= {row["player_id"] for row in changes.updated_in_bulk(PlayerRow) if "profiles" in row}
    profiles = {c.row.id: c for c in changes.changes_to(PlayerRow) if "profiles" in c.before}
    configs = [c.before["config"] for c in changes.changes_to(GuildRow) if c.before.get("config")]
    relearn = _log_was_rewritten(changes)
    if not (lobbies or players or profiles or configs or relearn):
        return False
    new = {change.row.id for change in changes.changes_to(MatchRow) if change.added}
    withdrawn = False
    for match in await tx.all(tx.select(MatchRow, MatchRow.status == Status.READY)):
        if match.id in new or not (match.optimal or match.alternative):
            continue
        family = (await tx.game(match.game_id)).family
        edited = players | {
            player_id
            for player_id, change in profiles.items()
            if (change.was("profiles") or {}).get(family) != change.row.profiles.get(family)
        }
        if (
            relearn
            or match.lobby_id in lobbies
            or (configs and _game_differs(configs[0], await tx.config(), match.game_id))
            or (edited and any(seat.player_id in edited for seat in await seats_of(tx, match)))
        ):
            match.optimal, match.alternative, withdrawn = False, None, True
    return withdrawn


def _log_was_rewritten(changes: RecordingSession) -> bool:
    """A correction, or a rating that was reset or merged, changes what players count for."""
    matches = changes.changes_to(MatchRow)
    if not matches:
        return changes.changed_in_bulk(SeatRow)
    return any(change.was("finished_at") and result_changed(change) for change in matches)


def _game_differs(before: GuildConfig, now: GuildConfig, game_id: str) -> bool:
    old, new = find_game(before, game_id), find_game(now, game_id)
    return old is not new and old.model_copy(update={"maps": new.maps}) != new
