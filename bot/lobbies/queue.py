"""Joining, leaving and going AFK. Each sets a state, so a double click does no harm."""

from collections.abc import Sequence
from dataclasses import dataclass

from balancer.game import Game
from bot import timers
from bot.db.tables.events import EventRow, EventStatus
from bot.db.tables.lobbies import EntryRow, LobbyRow
from bot.db.tables.roster import BanRow, PlayerRow
from bot.errors import UserError
from bot.guilds.scope import Actor, Guild, Tx
from bot.lobbies import places
from bot.lobbies.store import (
    entries_among,
    entries_of,
    entry_of_account,
    pick_entry,
    require_lobby,
    size_and_next_ticket,
)
from bot.matches.state import awaits_kick_off
from bot.matches.store import open_matches
from bot.roster.bans import Ban
from bot.roster.lookup import ban_on, bans_in_force, by_account, find_player, on_roster
from bot.roster.membership import queued_by_host
from bot.roster.player import RosterPlayer
from bot.roster.signup import Signup, sign_up

MAX_PLAYERS = 200
AFK_TIMER = "afk"

# Someone acting for themselves, or the name that a host typed.
Who = Actor | str


@dataclass(frozen=True)
class Presence:
    """Where a player stands after a change to the queue."""

    player: RosterPlayer
    changed: bool
    # A host has queued the player whom this member only claims to be, so the member has no say.
    as_guest: bool = False
    # After signing up: for which game, and a sentence for each answer that wasn't used.
    game_id: str = ""
    unused: tuple[str, ...] = ()


async def signup_needed(guild: Guild, lobby_id: int, actor: Actor) -> tuple[Game, bool] | None:
    async def needed(tx: Tx) -> tuple[Game, bool] | None:
        return await profile_needed(tx, (await require_lobby(tx, lobby_id)).game_id, actor)

    if not await guild.recall(needed):
        return None
    # A roster may have been imported from the command line since.
    async with guild.read() as tx:
        return await needed(tx)


async def profile_needed(tx: Tx, game_id: str, actor: Actor) -> tuple[Game, bool] | None:
    """For a member with no profile in this game: the game, and whether they are on the roster."""
    game, row = await tx.game(game_id), await by_account(tx, actor.user_id)
    if row and game.family in row.profiles and RosterPlayer.from_row(row).profile(game).roles_in(game):
        return None
    if row and row.claim_pending and await queued_by_host(tx, row):
        return None
    return game, row is not None


async def join(guild: Guild, lobby_id: int, actor: Actor, form: Signup | None = None) -> Presence:
    async with guild.write() as tx:
        return await enter(tx, lobby_id, actor, form)


async def enter(tx: Tx, lobby_id: int, actor: Actor, form: Signup | None) -> Presence:
    lobby = await require_lobby(tx, lobby_id)
    if form:
        row, unused = await sign_up(tx, await tx.game(lobby.game_id), actor, form)
    elif known := await by_account(tx, actor.user_id):
        row, unused = known, []
    else:
        raise UserError("You aren't on the roster any more. Press Join again.")
    await _require_place_at_event(tx, lobby, row)
    as_guest = row.claim_pending and await queued_by_host(tx, row)
    changed = not as_guest and bool(await admit(tx, lobby, [row], by_host=False))
    return Presence(RosterPlayer.from_row(row), changed, as_guest, lobby.game_id, tuple(unused))


async def _require_place_at_event(tx: Tx, lobby: LobbyRow, player: PlayerRow) -> None:
    """Teams made in advance take in whoever joins, which must be no way round the event's cap."""
    if not any(awaits_kick_off(match, tx.now) for match in await open_matches(tx, lobby.id)):
        return
    capped = EventRow.lobby_id == lobby.id, EventRow.status == EventStatus.UPCOMING, EventRow.cap.is_not(None)
    event = await tx.first(tx.select(EventRow, *capped))
    if event and not await entries_among(tx, lobby, [player.id]):
        raise UserError(
            f"These teams are for {event.title}, whose places go by its sign-up. "
            "/event show brings that up: press Sign up there."
        )


async def add(guild: Guild, lobby_id: int, names: Sequence[str]) -> list[Presence]:
    """Add players in one go, level with each other."""
    async with guild.write() as tx:
        lobby = await require_lobby(tx, lobby_id)
        return await _add_rows(tx, lobby, [await find_player(tx, name) for name in names])


async def add_by_id(guild: Guild, lobby_id: int, player_ids: Sequence[int]) -> list[Presence]:
    async with guild.write() as tx:
        lobby = await require_lobby(tx, lobby_id)
        rows = await tx.all(on_roster(tx).where(PlayerRow.id.in_([i for i in player_ids if 0 < i < 2**63])))
        if not rows:
            raise UserError("Those players aren't on the roster any more. Press Add players again.")
        return await _add_rows(tx, lobby, rows)


async def _add_rows(tx: Tx, lobby: LobbyRow, rows: Sequence[PlayerRow]) -> list[Presence]:
    unique = list(dict.fromkeys(rows))
    admitted = await admit(tx, lobby, unique, by_host=True)
    return [Presence(RosterPlayer.from_row(row), row in admitted) for row in unique]


async def admit(tx: Tx, lobby: LobbyRow, players: Sequence[PlayerRow], *, by_host: bool) -> list[PlayerRow]:
    """Put players in the queue, or bring them back from AFK. Returns those for whom that is a change."""
    bans = await bans_in_force(tx)
    ids = {player.id for player in players}
    entries = {entry.player_id: entry for entry in await entries_among(tx, lobby, ids)}
    size, ticket = await size_and_next_ticket(tx, lobby)
    if size + len(ids - entries.keys()) > MAX_PLAYERS:
        raise UserError(f"A lobby holds at most {MAX_PLAYERS} players. Open another in a second channel.")
    changed = []
    for player in players:
        require_no_ban(bans, player, by_host=by_host)
        entry = entries.get(player.id)
        if entry is None:
            place = {"ticket": ticket} | ({} if by_host else places.kept_for(tx, lobby, player))
            entry = tx.add(EntryRow(lobby_id=lobby.id, player=player, active_at=tx.now, **place))
            changed.append(player)
        elif await mark_afk(tx, entry, afk=False):
            changed.append(player)
        entry.by_claimant = player.claim_pending and not by_host
    return changed


def require_no_ban(bans: Sequence[BanRow], player: PlayerRow, *, by_host: bool) -> None:
    if not (row := ban_on(bans, player)):
        return
    ban = Ban.from_row(row, player.name) if by_host else Ban.as_told_to(player, row)
    if ban is None:
        raise UserError(f"You can't queue as {player.name} until a host has confirmed that it is you.")
    reason = f" Reason: {ban.reason}" if ban.reason else ""
    raise UserError(ban.in_words(player.name) + reason)


async def leave(guild: Guild, lobby_id: int, who: Who) -> Presence:
    async with guild.write() as tx:
        lobby = await require_lobby(tx, lobby_id)
        entry = await entry_for(tx, lobby, who)
        if isinstance(who, Actor):
            await places.keep(tx, lobby, entry)
        else:
            await places.forfeit(tx, entry)
        await tx.session.delete(entry)
        return Presence(RosterPlayer.from_row(entry.player), changed=True)


async def set_afk(
    guild: Guild, lobby_id: int, who: Who, *, afk: bool, minutes: int | None = None
) -> Presence:
    async with guild.write() as tx:
        lobby = await require_lobby(tx, lobby_id)
        entry = await entry_for(tx, lobby, who)
        changed = await mark_afk(tx, entry, afk=afk, minutes=minutes)
        return Presence(RosterPlayer.from_row(entry.player), changed)


async def mark_afk(tx: Tx, entry: EntryRow, *, afk: bool, minutes: int | None = None) -> bool:
    """Returns whether that is a change."""
    changed = entry.afk != afk
    if entry.afk_until:
        await timers.cancel(tx, AFK_TIMER, entry.id)
    # Someone who waits for an event counts as active until its start.
    entry.afk, entry.active_at = afk, max(entry.active_at, tx.now)
    entry.afk_until = (
        await timers.schedule(tx, AFK_TIMER, entry.id, 60 * minutes) if afk and minutes else None
    )
    if afk:
        entry.ready = None
    return changed


async def end_afk(guild: Guild, timer: timers.Timer) -> None:
    """Bring back a player whose AFK has run out."""
    async with guild.write() as tx:
        entry = await tx.get(EntryRow, timer.subject_id)
        if await timers.consume(tx, timer) and entry:
            await mark_afk(tx, entry, afk=False)


async def entry_for(tx: Tx, lobby: LobbyRow, who: Who) -> EntryRow:
    if isinstance(who, str):
        return pick_entry(await entries_of(tx, lobby), who)
    entry = await entry_of_account(tx, lobby, who.user_id)
    if entry is None:
        raise UserError("You aren't in this lobby. Press Join first.")
    if entry.account is None:
        raise UserError(guest_until_confirmed(entry.player.name))
    return entry


def guest_until_confirmed(name: str) -> str:
    return (
        f"A host put {name} in the queue, so only hosts can change that until one confirms that it is you. "
        "Ask one for /roster claims."
    )
