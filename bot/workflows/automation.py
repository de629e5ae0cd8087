"""The ready check, and lobbies that start by themselves."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import cast

from balancer import NoLegalTeams
from bot import panels, timers
from bot.config.lobby import Basis
from bot.db.tables.lobbies import EntryRow, LobbyRow
from bot.errors import UserError
from bot.guilds.scope import Actor, Guild, Tx
from bot.lobbies.clocks import BREAK_SECONDS, schedule_automation
from bot.lobbies.night import Night, load_night
from bot.lobbies.queue import entry_for, mark_afk
from bot.lobbies.seating import require_room
from bot.lobbies.store import end_ready_check, entries_of, require_lobby
from bot.matches.store import MatchRef
from bot.roster.player import RosterPlayer
from bot.workflows import unattended
from bot.workflows.teams import start_matches


@dataclass(frozen=True, kw_only=True)
class Progress:
    """What a look at the lobby brought about."""

    lobby_id: int
    channel_id: int
    silent: tuple[RosterPlayer, ...] = ()
    # Why the check was given up.
    failure: str | None = None
    all_ready: bool = False
    # Teams are due now, on this basis.
    teams_on: Basis | None = None
    # The matches that were then made.
    matches: Sequence[MatchRef] = ()


async def start_check(guild: Guild, lobby_id: int) -> Progress:
    async with guild.write() as tx:
        lobby = await require_lobby(tx, lobby_id)
        if lobby.ready_until:
            raise UserError("A ready check is already running. Press Balance to start without waiting.")
        options = lobby.options
        progress = await _begin(tx, lobby, options.basis if options.auto_start else None)
    return await _with_teams(guild, progress)


async def check_before_teams(guild: Guild, lobby_id: int, basis: Basis | None) -> Progress | None:
    """Start the check that this lobby's options put before teams. None means go straight ahead."""
    if not _checks_first(await guild.recall(lambda tx: require_lobby(tx, lobby_id))):
        return None
    async with guild.write() as tx:
        lobby = await require_lobby(tx, lobby_id)
        if lobby.ready_until:
            raise UserError("Another host has just started the ready check.")
        progress = await _begin(tx, lobby, basis or lobby.options.basis)
    return await _with_teams(guild, progress)


def _checks_first(lobby: LobbyRow) -> bool:
    return lobby.options.ready_check and not lobby.ready_until


async def answer(guild: Guild, lobby_id: int, actor: Actor) -> None:
    async with guild.write() as tx:
        lobby = await require_lobby(tx, lobby_id)
        entry = await entry_for(tx, lobby, actor)
        if not lobby.ready_until:
            raise UserError("That ready check is over. If you were marked AFK, press Join to come back.")
        await mark_afk(tx, entry, afk=False)
        entry.ready = True


async def advance(guild: Guild, timer: timers.Timer) -> Progress | None:
    progress = await _next_step(guild, timer)
    return await _with_teams(guild, progress) if progress else None


async def _with_teams(guild: Guild, progress: Progress) -> Progress:
    if progress.teams_on is None:
        return progress
    return replace(progress, matches=await start_matches(guild, progress.lobby_id, progress.teams_on))


async def _next_step(guild: Guild, timer: timers.Timer) -> Progress | None:
    async with guild.write() as tx:
        lobby = await tx.get(LobbyRow, timer.subject_id)
        if not await timers.consume(tx, timer) or lobby is None or lobby.closed_at:
            return None
        night = await load_night(tx, lobby)
        if night.options.auto_start and await unattended.review(tx, night):
            return None
        if lobby.ready_until:
            return await _continue_check(tx, lobby)
        if night.options.auto_start and night.room and not night.free.outlook.obstacle:
            return await _begin(tx, lobby, night.options.basis)
        return None


async def _begin(tx: Tx, lobby: LobbyRow, teams_on: Basis | None) -> Progress:
    night = require_room(await load_night(tx, lobby))
    if night.outlook.obstacle:
        raise NoLegalTeams(night.outlook.obstacle)
    lobby.ready_basis = teams_on
    return await _ask(tx, lobby, night, await entries_of(tx, lobby))


async def _continue_check(tx: Tx, lobby: LobbyRow) -> Progress:
    entries = await entries_of(tx, lobby)
    expired = lobby.ready_until is not None and lobby.ready_until <= tx.now
    silent = [entry for entry in entries if expired and entry.ready is False]
    for entry in silent:
        await mark_afk(tx, entry, afk=True)
    night = (await load_night(tx, lobby)).free
    if night.outlook.obstacle:
        await end_ready_check(tx, lobby)
        progress = Progress(lobby_id=lobby.id, channel_id=lobby.channel_id, failure=night.outlook.obstacle)
    else:
        progress = await _ask(tx, lobby, night, entries)
    return replace(progress, silent=tuple(RosterPlayer.from_row(entry.player) for entry in silent))


async def _ask(tx: Tx, lobby: LobbyRow, night: Night, entries: Sequence[EntryRow]) -> Progress:
    """Ask those who may play and haven't been asked, and finish if nobody is left to wait for."""
    progress = Progress(lobby_id=lobby.id, channel_id=lobby.channel_id)
    asked = False
    for entry in entries:
        if entry.player_id not in night.outlook.possible:
            entry.ready = entry.ready or None
        elif entry.ready is None:
            # A guest can't press a button; the host who added them vouches for them.
            entry.ready = entry.account is None
            asked = asked or not entry.ready
    if asked:
        # An edit notifies nobody.
        panels.post(tx, panels.LOBBY, lobby.id, lobby_id=lobby.id)
    if asked or lobby.ready_until is None:
        lobby.ready_until = tx.now + timedelta(seconds=night.options.ready_seconds)
    if any(entry.ready is False for entry in entries):
        await schedule_automation(tx, lobby, (lobby.ready_until - tx.now).total_seconds())
        return progress
    teams_on = cast(Basis | None, lobby.ready_basis)
    if teams_on:
        # Making the teams ends the check. Should the bot stop before then, this brings it back here.
        await schedule_automation(tx, lobby, BREAK_SECONDS)
    else:
        await end_ready_check(tx, lobby)
    return replace(progress, all_ready=True, teams_on=teams_on)
