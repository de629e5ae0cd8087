"""Keeping the place of someone who pressed Leave by mistake."""

from datetime import timedelta
from typing import Any

from sqlalchemy import bindparam, update

from bot.config.place import LeftPlace
from bot.db.tables.lobbies import EntryRow, LobbyRow
from bot.db.tables.roster import PlayerRow
from bot.guilds.scope import Tx

KEPT_MINUTES = 2
_OF_THE_ENTRY = ("ticket", "must_play", "lock_team", "lock_role", "modifier", "roles", "volunteer_role")
_KEEP = update(PlayerRow).where(PlayerRow.id == bindparam("player")).values(left_place=bindparam("place"))


async def keep(tx: Tx, lobby: LobbyRow, entry: EntryRow) -> None:
    marks = {key: getattr(entry, key) for key in _OF_THE_ENTRY}
    place = LeftPlace(channel_id=lobby.channel_id, game_id=lobby.game_id, left_at=tx.now, **marks)
    # Quietly, as a changed player would have every lobby's panels drawn again.
    await tx.save_quietly(PlayerRow, _KEEP, {"player": entry.player_id, "place": place})


async def forfeit(tx: Tx, entry: EntryRow) -> None:
    """For someone whom a host takes out, who may have left and come back a moment before."""
    await tx.save_quietly(PlayerRow, _KEEP, {"player": entry.player_id, "place": None})


def kept_for(tx: Tx, lobby: LobbyRow, player: PlayerRow) -> dict[str, Any]:
    """The columns of the entry that the player has just left here, or nothing."""
    place = player.left_place
    if place is None or (place.channel_id, place.game_id) != (lobby.channel_id, lobby.game_id):
        return {}
    if place.left_at < max(lobby.opened_at, tx.now - timedelta(minutes=KEPT_MINUTES)):
        return {}
    return {key: getattr(place, key) for key in _OF_THE_ENTRY}
