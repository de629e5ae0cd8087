"""Keeping the place of someone who pressed Leave by mistake."""

from datetime import timedelta
from typing import Any

from bot.config.place import LeftPlace
from bot.db.tables.lobbies import EntryRow
from bot.db.tables.roster import PlayerRow
from bot.lobbies.lobby import Lobby

KEPT_MINUTES = 2
_OF_THE_ENTRY = ("ticket", "must_play", "lock_team", "lock_role", "modifier", "roles", "volunteer_role")


def keep(lobby: Lobby, entry: EntryRow) -> None:
    marks = {key: getattr(entry, key) for key in _OF_THE_ENTRY}
    entry.player.left_place = LeftPlace(
        channel_id=lobby.channel_id, game_id=lobby.game.id, left_at=lobby.now, **marks
    )


def kept_for(lobby: Lobby, player: PlayerRow) -> dict[str, Any]:
    """The columns of the entry that the player has just left here, or nothing."""
    place = player.left_place
    if place is None or (place.channel_id, place.game_id) != (lobby.channel_id, lobby.game.id):
        return {}
    if place.left_at < max(lobby.row.opened_at, lobby.now - timedelta(minutes=KEPT_MINUTES)):
        return {}
    return {key: getattr(place, key) for key in _OF_THE_ENTRY}
