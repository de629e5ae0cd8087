"""Finding a lobby and the people in it."""

import time
from collections.abc import Collection, Iterable, Sequence

from bot.db.tables.events import EventRow, EventStatus
from bot.db.tables.lobbies import EntryRow, LobbyRow
from bot.db.tables.roster import PlayerRow
from bot.errors import UserError
from bot.guilds.scope import Guild, Tx
from bot.roster.lookup import names_containing, pick_player


async def open_lobbies(tx: Tx) -> Sequence[LobbyRow]:
    return await tx.objects(LobbyRow, closed_at=None)


async def lobby_in(tx: Tx, channel_id: int) -> LobbyRow | None:
    return next(iter(await tx.objects(LobbyRow, channel_id=channel_id, closed_at=None)), None)


async def lobby_id_in(guild: Guild, channel_id: int) -> int:
    async with guild.read() as tx:
        return await require_lobby_id(tx, channel_id)


async def require_lobby_id(tx: Tx, channel_id: int) -> int:
    if found := await tx.find(LobbyRow, channel_id=channel_id, closed_at=None):
        return found[0].id
    if await tx.first(
        tx.select(EventRow, EventRow.channel_id == channel_id, EventRow.status == EventStatus.UPCOMING)
    ):
        raise UserError(
            "No lobby is open in this channel yet. /event show has the sign-up for the next, "
            "and a host can start one now with /lobby open."
        )
    raise UserError("No lobby is open in this channel. A host can start one with /lobby open.")


async def require_lobby(tx: Tx, lobby_id: int) -> LobbyRow:
    lobby = await tx.get(LobbyRow, lobby_id)
    if lobby is None or lobby.closed_at:
        raise UserError("That lobby is closed. A host can start a new one with /lobby open.")
    return lobby


def in_queue_order(entries: Iterable[EntryRow]) -> list[EntryRow]:
    return sorted(entries, key=lambda entry: (entry.ticket, entry.id))


async def entries_of(tx: Tx, lobby: LobbyRow) -> Sequence[EntryRow]:
    return in_queue_order(await tx.objects(EntryRow, lobby_id=lobby.id))


async def entries_among(tx: Tx, lobby: LobbyRow, player_ids: Collection[int]) -> Sequence[EntryRow]:
    ids = tuple(e.id for e in await tx.find(EntryRow, lobby_id=lobby.id) if e.player_id in player_ids)
    return in_queue_order(await tx.objects(EntryRow, id=ids))


async def entry_of_account(tx: Tx, lobby: LobbyRow, user_id: int) -> EntryRow | None:
    own = [player.id for player in await tx.find(PlayerRow, discord_id=user_id)]
    return next(iter(await entries_among(tx, lobby, own)), None)


async def size_and_next_ticket(tx: Tx, lobby: LobbyRow) -> tuple[int, int]:
    tickets = [entry.ticket for entry in await tx.find(EntryRow, lobby_id=lobby.id)]
    # From the clock, so that the ticket of someone who has just left isn't given to the next to come.
    return len(tickets), max(max(tickets, default=0) + 1, time.time_ns() // 1000)


async def end_ready_check(tx: Tx, lobby: LobbyRow) -> None:
    if lobby.ready_until:
        lobby.ready_until = lobby.ready_basis = None
        for entry in await entries_of(tx, lobby):
            entry.ready = None


def pick_entry(entries: Sequence[EntryRow], text: str) -> EntryRow:
    absent = "{name} isn't in this lobby. Add them with /lobby add."
    player = pick_player([entry.player for entry in entries], text, absent)
    return next(entry for entry in entries if entry.player is player)


async def suggest_present(guild: Guild, channel_id: int, typed: str) -> list[str]:
    async with guild.read() as tx:
        lobby = await lobby_in(tx, channel_id)
        return (
            names_containing((entry.player for entry in await entries_of(tx, lobby)), typed) if lobby else []
        )
