"""Finding a lobby and the people in it."""

from collections.abc import Sequence

from sqlalchemy import bindparam, select, update

from bot.db.tables.lobbies import EntryRow, LobbyRow
from bot.errors import UserError
from bot.guilds.scope import Guild, Tx
from bot.roster.lookup import pick_player

_OPEN = select(LobbyRow).where(LobbyRow.guild_id == bindparam("guild"), LobbyRow.closed_at.is_(None))
_IN_CHANNEL = _OPEN.where(LobbyRow.channel_id == bindparam("channel"))
_ENTRIES = (
    select(EntryRow).where(EntryRow.lobby_id == bindparam("lobby")).order_by(EntryRow.ticket, EntryRow.id)
)


async def open_lobbies(tx: Tx) -> Sequence[LobbyRow]:
    return sorted(await tx.session.scalars(_OPEN, {"guild": tx.guild_id}), key=lambda lobby: lobby.id)


async def open_lobby_ids(guild: Guild) -> list[int]:
    async with guild.read() as tx:
        return [lobby.id for lobby in await open_lobbies(tx)]


async def lobby_in(tx: Tx, channel_id: int) -> LobbyRow | None:
    return await tx.session.scalar(_IN_CHANNEL, {"guild": tx.guild_id, "channel": channel_id})


async def lobby_id_in(guild: Guild, channel_id: int) -> int:
    async with guild.read() as tx:
        if lobby := await lobby_in(tx, channel_id):
            return lobby.id
    raise UserError("No lobby is open in this channel. A host can start one with /lobby open.")


async def require_lobby(tx: Tx, lobby_id: int) -> LobbyRow:
    lobby = await tx.get(LobbyRow, lobby_id)
    if lobby is None or lobby.closed_at:
        raise UserError("That lobby is closed. A host can start a new one with /lobby open.")
    return lobby


async def entries_of(tx: Tx, lobby: LobbyRow) -> Sequence[EntryRow]:
    return (await tx.session.scalars(_ENTRIES, {"lobby": lobby.id})).all()


async def end_ready_check(tx: Tx, lobby: LobbyRow) -> None:
    if lobby.ready_until:
        lobby.ready_until = lobby.ready_basis = None
        await tx.session.execute(update(EntryRow).where(EntryRow.lobby_id == lobby.id).values(ready=None))


def pick_entry(entries: Sequence[EntryRow], text: str) -> EntryRow:
    player = pick_player([entry.player for entry in entries], text, "in this lobby. Add them with /lobby add")
    return next(entry for entry in entries if entry.player is player)


async def suggest_present(guild: Guild, channel_id: int, typed: str) -> list[str]:
    async with guild.read() as tx:
        lobby = await lobby_in(tx, channel_id)
        names = [entry.player.name for entry in await entries_of(tx, lobby)] if lobby else []
    return [name for name in names if typed.strip().casefold() in name.casefold()]
