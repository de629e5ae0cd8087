"""Running two games at once: splitting a lobby, and finding the other half again."""

import asyncio
from dataclasses import dataclass

from balancer import NoLegalTeams
from balancer.split import Deal, split
from bot.errors import UserError
from bot.guilds.scope import Guild, Tx
from bot.lobbies.lifecycle import create_lobby, move_entries
from bot.lobbies.snapshot import Snapshot
from bot.lobbies.store import require_lobby


@dataclass(frozen=True)
class Split:
    moved: tuple[str, ...]
    moved_accounts: tuple[int, ...]


async def split_lobby(guild: Guild, lobby_id: int, channel_id: int, deal: Deal) -> Split:
    async def read(tx: Tx) -> Snapshot:
        (lobby := await require_lobby(tx, lobby_id)).require_no_match()
        return await Snapshot.take(tx, lobby, lobby.options.basis)

    async def search(snapshot: Snapshot) -> set[int]:
        try:
            _, leaving = await asyncio.to_thread(split, snapshot.problem, deal)
        except NoLegalTeams as error:
            raise UserError(f"There aren't enough for two games: {error}") from error
        return {player.id for player in leaving}

    async def save(tx: Tx, snapshot: Snapshot, leaving: set[int]) -> Split:
        (lobby := await require_lobby(tx, lobby_id)).require_no_match()
        snapshot.require_current(lobby)
        options, names = lobby.options.model_copy(update={"voice": None, "more_voice": {}}), lobby.names()
        second = await create_lobby(tx, channel_id, lobby.game, options, split_from=lobby.row)
        moved = move_entries([entry for entry in lobby.queue if entry.player_id in leaving], lobby, second)
        accounts = tuple(entry.player.discord_id for entry in moved if entry.player.discord_id)
        return Split(tuple(sorted(names[player_id] for player_id in leaving)), accounts)

    return await guild.search_and_save(read, search, save)
