"""Opening a lobby, changing how it runs, and closing it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from balancer.game import Game
from bot import timers
from bot.db.tables.lobbies import EntryRow, LobbyRow, WishRow
from bot.errors import UserError
from bot.guilds.games import playable_game
from bot.guilds.scope import Guild, Tx
from bot.lobbies.nudge import IDLE_TIMER, TEND_TIMER, nudge, watch_for_idlers
from bot.lobbies.options import LobbyOptions
from bot.lobbies.queue import MAX_PLAYERS
from bot.lobbies.store import entries_of, lobby_in, open_lobbies, require_lobby
from bot.lobbies.summary import Summary, summarise
from bot.matches.log import tonight
from bot.matches.state import Status
from bot.matches.store import last_number, move_to, open_match
from bot.matches.teams import MatchRef


@dataclass(frozen=True)
class LooseEnds:
    """What closing a lobby would affect: the number of its open match, and a lobby split from it."""

    open_match: int | None
    other_lobby: bool


@dataclass(frozen=True)
class Closed:
    summary: Summary
    cancelled: MatchRef | None
    # The channel of the lobby that took the players.
    players_went_to: int | None
    moved_accounts: tuple[int, ...]


async def open_lobby(guild: Guild, channel_id: int, game_name: str | None) -> tuple[int, Game]:
    async with guild.write() as tx:
        game = playable_game(await tx.config(), game_name)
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
        old, new = await tx.game(lobby.game_id), playable_game(await tx.config(), game_id)
        if new.id == old.id:
            raise UserError(f"This lobby already plays {new.name}.")
        if match := await open_match(tx, lobby.id):
            raise UserError(f"Match {match.number} is still open. Report or cancel it, then change the game.")
        lobby.game_id, lobby.streaks_after = new.id, await last_number(tx)
        await tx.configure(usual_game=new.id)
        _adapt(await entries_of(tx, lobby), old, new)
        await nudge(tx, lobby)
        return new


def _adapt(entries: Sequence[EntryRow], old: Game, new: Game) -> None:
    """Roles and modifiers mean nothing in another family of games."""
    for entry in entries if new.family != old.family else ():
        entry.lock_role = entry.volunteer_role = entry.modifier = None


async def set_options(guild: Guild, lobby_id: int, changes: dict[str, Any]) -> LobbyOptions:
    async with guild.write() as tx:
        lobby = await require_lobby(tx, lobby_id)
        try:
            options = LobbyOptions.model_validate({**lobby.options, **changes})
        except ValidationError as error:
            raise UserError("\n".join(f"{e['loc'][0]}: {e['msg']}." for e in error.errors())) from error
        lobby.options = options.dump()
        await timers.schedule(tx, IDLE_TIMER, lobby.id, 0)
        await nudge(tx, lobby)
        # Voice channels belong to one lobby: the next may be in another part of the server.
        usual = options.model_copy(update={"voice": None}).dump()
        await tx.configure(usual_options={**(await tx.config()).usual_options, lobby.game_id: usual})
        return options


async def move_entries(tx: Tx, entries: Sequence[EntryRow], source: LobbyRow, target: LobbyRow) -> None:
    """Move players to another lobby of the same night, with their tickets, marks and pairings."""
    there = {entry.player_id for entry in await entries_of(tx, target)}
    moving = [entry for entry in entries if entry.player_id not in there]
    if len(there) + len(moving) > MAX_PLAYERS:
        raise UserError(f"A lobby holds at most {MAX_PLAYERS} players, so these don't fit in the other one.")
    for entry in moving:
        entry.lobby_id, entry.ready = target.id, None
    _adapt(moving, await tx.game(source.game_id), await tx.game(target.game_id))
    wishes = await tx.all(tx.select(WishRow, WishRow.lobby_id.in_([source.id, target.id])))
    known = {(wish.first_id, wish.second_id) for wish in wishes if wish.lobby_id == target.id}
    for wish in wishes:
        if (wish.first_id, wish.second_id) not in known:
            tx.add(
                WishRow(
                    lobby_id=target.id,
                    first_id=wish.first_id,
                    second_id=wish.second_id,
                    together=wish.together,
                )
            )
    await watch_for_idlers(tx, target)
    await nudge(tx, source)
    await nudge(tx, target)


async def loose_ends(guild: Guild, lobby_id: int) -> LooseEnds:
    async with guild.read() as tx:
        lobby = await require_lobby(tx, lobby_id)
        match = await open_match(tx, lobby.id)
        return LooseEnds(match.number if match else None, await _other_half(tx, lobby) is not None)


async def close_lobby(guild: Guild, lobby_id: int, *, cancel_number: int, bring_back: bool) -> Closed:
    """An open match is cancelled only if it is the one whose number the host agreed to."""
    async with guild.write() as tx:
        lobby = await require_lobby(tx, lobby_id)
        match, other = await open_match(tx, lobby.id), await _other_half(tx, lobby)
        if match and match.number != cancel_number:
            raise UserError(f"Match {match.number} has just begun. Press Close again if you still mean to.")
        if match:
            await move_to(tx, match, Status.CANCELLED)
        entries = await entries_of(tx, lobby)
        if bring_back and other:
            await move_entries(tx, entries, lobby, other)
        moved = tuple(e.player.discord_id for e in entries if e.lobby_id != lobby.id and e.player.discord_id)
        lobby.closed_at, lobby.ready_until = tx.now, None
        await tx.delete(EntryRow, EntryRow.lobby_id == lobby.id)
        await tx.delete(WishRow, WishRow.lobby_id == lobby.id)
        for kind in (TEND_TIMER, IDLE_TIMER):
            await timers.cancel(tx, kind, lobby.id)
        # The last lobby to close tells the story of the whole night.
        played = [m for m in await tonight(tx, lobby.night_id) if not other or m.lobby_id == lobby.id]
        went_to = other.channel_id if bring_back and other else None
        return Closed(await summarise(tx, played), MatchRef.of(match) if match else None, went_to, moved)


async def abandon_lobby(guild: Guild, channel_id: int) -> None:
    """Close the lobby of a channel that is gone, so that its open match doesn't hold its players for ever."""
    async with guild.read() as tx:
        lobby = await lobby_in(tx, channel_id)
        match = await open_match(tx, lobby.id) if lobby else None
    if lobby:
        await close_lobby(guild, lobby.id, cancel_number=match.number if match else 0, bring_back=False)


async def _other_half(tx: Tx, lobby: LobbyRow) -> LobbyRow | None:
    return next((o for o in await open_lobbies(tx) if o.night_id == lobby.night_id and o is not lobby), None)


async def remember_panel(guild: Guild, lobby_id: int, message_id: int) -> None:
    async with guild.write() as tx:
        if lobby := await tx.get(LobbyRow, lobby_id):
            lobby.message_id = message_id
