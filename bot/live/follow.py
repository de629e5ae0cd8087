"""Bringing an open match into line with its lobby, and working out what to tell people."""

from dataclasses import dataclass

from balancer.game import Game
from balancer.shortage import outlook
from bot import panels, timers
from bot.db.tables.live import LiveMatchRow, LivePlayerRow
from bot.db.tables.matches import MatchRow
from bot.guilds.scope import Guild, Tx
from bot.live.latecomers import drop_leavers, seat_latecomers
from bot.live.match import LiveMatch, Person, Placed, state_of
from bot.live.offers import open_offers
from bot.live.stacking import MOVE_TIMER
from bot.live.watch import CHECK_TIMER, keep_watch
from bot.lobbies.skills import revise_teams
from bot.matches.state import Status, awaits_kick_off, keeps_teams
from bot.matches.store import MatchRef


@dataclass(frozen=True)
class Arrivals:
    match: MatchRef
    game: Game
    channel_id: int
    placed: tuple[Placed, ...]


@dataclass(frozen=True)
class DropOuts:
    """Those who left before kick-off."""

    match: MatchRef
    channel_id: int
    people: tuple[Person, ...]
    heads: tuple[int, int]
    host: int | None
    can_remake: bool


async def catch_up(guild: Guild, timer: timers.Timer) -> tuple[Arrivals | None, DropOuts | None]:
    async with guild.write() as tx:
        match = await tx.get(MatchRow, timer.subject_id)
        if not await timers.consume(tx, timer) or match is None:
            return None, None
        if match.status != Status.READY:
            await _wind_down(tx, match)
            return None, None
        state = await _current_state(tx, match)
        live = await LiveMatch.load(tx, match.id)
        leavers, arrivals = drop_leavers(live), await seat_latecomers(live)
        if leavers or arrivals:
            await revise_teams(tx, match, drop_in=True)
        await keep_watch(live)
        await _offer_open_seats(live, state)
        # It marks those who have gone.
        panels.outdate(tx, panels.MATCH, match.id)
        came = Arrivals(live.ref, live.night.game, live.night.channel_id, tuple(arrivals))
        early = leavers and awaits_kick_off(match, tx.now)
        return came if arrivals else None, _drop_outs(live, leavers) if early else None


def _drop_outs(live: LiveMatch, people: list[Person]) -> DropOuts:
    night, row = live.night, live.row
    can_remake = not keeps_teams(row) and not outlook(night.problem()).obstacle
    return DropOuts(live.ref, night.channel_id, tuple(people), live.tilt.heads, row.kick_off_by, can_remake)


async def _offer_open_seats(live: LiveMatch, state: LiveMatchRow) -> None:
    """An offer that people haven't seen is worth a new message."""
    tx, match, offers = live.tx, live.row, open_offers(live)
    seen, state.offered = state.offered, [f"{o.opening.team} {o.role}" for o in offers if o.candidates]
    if offers and not (set(state.offered) <= set(seen) and await panels.exists(tx, panels.OFFER, match.id)):
        panels.post(tx, panels.OFFER, match.id, lobby_id=match.lobby_id)
    else:
        panels.outdate(tx, panels.OFFER, match.id)


async def _current_state(tx: Tx, match: MatchRow) -> LiveMatchRow:
    """A reshuffle makes new teams, so the warm-up starts again and everyone is level."""
    state = await state_of(tx, match.id)
    if state is None:
        teams_at = tx.now if match.drafted else match.created_at
        state = tx.add(LiveMatchRow(match_id=match.id, teams_at=teams_at, reshuffles=0, offered=[]))
    if state.reshuffles != len(match.shown):
        state.teams_at, state.reshuffles, state.quiet = tx.now, len(match.shown), False
        if not awaits_kick_off(match, tx.now):
            match.kick_off_at = None
        await tx.delete(LivePlayerRow, LivePlayerRow.match_id == match.id)
    return state


async def _wind_down(tx: Tx, match: MatchRow) -> None:
    for kind in (CHECK_TIMER, MOVE_TIMER):
        await timers.cancel(tx, kind, match.id)
    if match.status == Status.DRAFTING:
        # The teams are being made again, so the warm-up will start afresh.
        await tx.delete(LiveMatchRow, LiveMatchRow.match_id == match.id)
        await tx.delete(LivePlayerRow, LivePlayerRow.match_id == match.id)
