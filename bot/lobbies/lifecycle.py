"""Opening a lobby, changing how it runs, and closing it."""

from typing import Any

from pydantic import ValidationError

from balancer.game import Game
from bot.db.tables.lobbies import EntryRow, LobbyRow, WishRow
from bot.errors import UserError
from bot.guilds.scope import Guild, Tx
from bot.lobbies.options import LobbyOptions
from bot.lobbies.store import entries_of, lobby_in, require_lobby
from bot.matches.state import Status
from bot.matches.store import last_number, move_to, open_match


async def open_lobby(guild: Guild, channel_id: int, game_name: str | None) -> tuple[int, Game]:
    async with guild.write() as tx:
        game = await tx.game(game_name)
        config = await tx.configure(usual_game=game.id)
        lobby = await create_lobby(tx, channel_id, game, config.usual_options.get(game.id, {}))
        return lobby.id, game


async def create_lobby(tx: Tx, channel_id: int, game: Game, options: dict[str, Any]) -> LobbyRow:
    if await lobby_in(tx, channel_id):
        raise UserError("That channel already has a lobby. /queue shows it, and /lobby close ends it.")
    lobby = tx.add(LobbyRow(channel_id=channel_id, game_id=game.id, options=options, opened_at=tx.now))
    await tx.session.flush()
    return lobby


async def change_game(guild: Guild, lobby_id: int, game_id: str) -> Game:
    """Switch game. Tonight's streaks start again; recorded wins and the rotation stay."""
    async with guild.write() as tx:
        lobby = await require_lobby(tx, lobby_id)
        old, new = await tx.game(lobby.game_id), await tx.game(game_id)
        if new.id == old.id:
            raise UserError(f"This lobby already plays {new.name}.")
        if match := await open_match(tx, lobby.id):
            raise UserError(f"Match {match.number} is still open. Report or cancel it, then change the game.")
        lobby.game_id, lobby.streaks_after = new.id, await last_number(tx)
        if new.family != old.family:
            for entry in await entries_of(tx, lobby):
                entry.lock_role = entry.volunteer_role = entry.modifier = None
        return new


async def set_options(guild: Guild, lobby_id: int, changes: dict[str, Any]) -> LobbyOptions:
    async with guild.write() as tx:
        lobby = await require_lobby(tx, lobby_id)
        try:
            options = LobbyOptions.model_validate({**lobby.options, **changes})
        except ValidationError as error:
            raise UserError("\n".join(f"{e['loc'][0]}: {e['msg']}." for e in error.errors())) from error
        lobby.options = options.dump()
        # Voice channels belong to one lobby: the next may be in another part of the server.
        usual = options.model_copy(update={"voice": None}).dump()
        await tx.configure(usual_options={**(await tx.config()).usual_options, lobby.game_id: usual})
        return options


async def close_lobby(guild: Guild, lobby_id: int, *, cancel_match: bool) -> int | None:
    """Close the lobby. Returns the id of the match that this cancelled, if any."""
    async with guild.write() as tx:
        lobby = await require_lobby(tx, lobby_id)
        match = await open_match(tx, lobby.id)
        if match and not cancel_match:
            raise UserError(
                f"Match {match.number} has no result yet. Report or cancel it, then close the lobby."
            )
        if match:
            await move_to(tx, match, Status.CANCELLED)
        lobby.closed_at, lobby.ready_until = tx.now, None
        await tx.delete(EntryRow, EntryRow.lobby_id == lobby.id)
        await tx.delete(WishRow, WishRow.lobby_id == lobby.id)
        return match.id if match else None


async def remember_panel(guild: Guild, lobby_id: int, message_id: int) -> None:
    async with guild.write() as tx:
        if lobby := await tx.get(LobbyRow, lobby_id):
            lobby.message_id = message_id
