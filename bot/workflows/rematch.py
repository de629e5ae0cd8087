"""The same teams again: a rematch, or the next map of a series."""

from collections.abc import Sequence
from typing import cast

from bot import timers
from bot.config.lobby import Basis
from bot.db.tables.lobbies import LobbyRow
from bot.db.tables.matches import MatchRow, SeatRow
from bot.errors import UserError
from bot.guilds.scope import Guild, Tx
from bot.live.bots import seat_bot
from bot.live.triggers import CATCH_UP_TIMER
from bot.lobbies.night import Night, load_night
from bot.lobbies.seating import add_seat, create_match, new_seed, require_no_match, sit
from bot.lobbies.skills import load_skills, revise_teams
from bot.lobbies.store import require_lobby
from bot.matches.log import tonight
from bot.matches.series import Series
from bot.matches.state import Status
from bot.matches.store import MatchRef, move_to, open_matches, require_match, seats_of


async def rematch(guild: Guild, match_id: int) -> MatchRef:
    """It goes on with the match's series if that is undecided, as it can be after a correction."""
    async with guild.write() as tx:
        last = await require_match(tx, match_id, Status.FINISHED, Status.VOIDED)
        night = await load_night(tx, await require_lobby(tx, last.lobby_id))
        if last.in_tournament:
            raise UserError("The tournament decides which of its teams meet.")
        if night.game.id != last.game_id:
            raise UserError(f"This lobby now plays {night.game.name}. Press Balance for new teams.")
        seats = await seats_of(tx, last)
        if not night.room or any(s.player_id in m.playing for m in night.matches for s in _people(seats)):
            require_no_match(night)
        if not _can_play(night.free, seats):
            raise UserError(
                f"Too few of match {last.number}'s players are still free. Press Balance for new teams."
            )
        return MatchRef.of(await _replay(tx, night.free, last, seats))


async def continue_series(tx: Tx, last: MatchRow, seats: Sequence[SeatRow]) -> None:
    """Open the next map at once, so that no other match can take its players."""
    night = (await load_night(tx, await require_lobby(tx, last.lobby_id))).free
    if _undecided(night, last) and _can_play(night, seats):
        await _replay(tx, night, last, seats)


async def stop_decided_series(tx: Tx, corrected: MatchRow) -> None:
    """A correction can decide a series whose next map is open already."""
    history = await tonight(tx, (await tx.one(LobbyRow, corrected.lobby_id)).night_id)
    for match in await open_matches(tx, corrected.lobby_id):
        if match.series == corrected.series and (series := Series.of(match, history)) and series.over:
            await move_to(tx, match, Status.CANCELLED)


def _undecided(night: Night, last: MatchRow) -> Series | None:
    series = Series.of(last, night.history)
    later = any(played.series == last.series and played.number > last.number for played in night.history)
    return series if series and not series.over and not later else None


def _people(seats: Sequence[SeatRow]) -> list[SeatRow]:
    return [seat for seat in seats if seat.seated and not seat.player.is_bot]


def _staying(night: Night, seats: Sequence[SeatRow]) -> list[SeatRow]:
    free = {player.id for player in night.problem().players}
    return [seat for seat in _people(seats) if seat.player_id in free and seat.role in night.game.role_names]


def _can_play(night: Night, seats: Sequence[SeatRow]) -> bool:
    """They are still the same teams while half of the players remain, on both sides."""
    staying = _staying(night, seats)
    return 2 * len(staying) >= len(_people(seats)) and {seat.team for seat in staying} == {1, 2}


async def _replay(tx: Tx, night: Night, last: MatchRow, before: Sequence[SeatRow]) -> MatchRow:
    basis, series = cast(Basis, last.basis), _undecided(night, last)
    # The teams are still in the last match's voice channels.
    match = await create_match(
        tx, night, Status.READY, basis, new_seed(), best_of=night.options.best_of, voice_pair=last.voice_pair
    )
    if series:
        match.best_of, match.series = last.best_of, last.series
    skills = await load_skills(tx, night, basis)
    staying = {seat.player_id: seat for seat in _staying(night, before)}
    # A match beside this series may have counted the bench's turn for it.
    counted = series.counted | {seat.player_id for seat in before} if series else frozenset()
    for player_id in sorted(player.id for player in night.problem().players):
        seat = await add_seat(tx, match, player_id)
        if old := staying.get(player_id):
            assert old.team and old.role
            sit(seat, old.team, old.role, skills[player_id])
        elif player_id in counted:
            seat.credited = False
    for old in before:
        if old.player.is_bot and old.seated and old.team and old.role:
            seat_bot(await add_seat(tx, match, old.player_id), old.team, old.role, old.sr)
    await revise_teams(tx, match)
    if len(staying) < len(_people(before)):
        # It offers the empty seats to the bench.
        await timers.schedule(tx, CATCH_UP_TIMER, match.id, 0)
    return match
