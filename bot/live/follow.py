"""Bringing an open match into line with its lobby, and working out what to tell people."""

from dataclasses import dataclass

from balancer.game import Game
from bot import timers
from bot.db.tables.live import LiveMatchRow, LivePlayerRow
from bot.db.tables.lobbies import LobbyRow
from bot.db.tables.matches import MatchRow
from bot.guilds.scope import Guild, Tx
from bot.live.changes import match_ended
from bot.live.latecomers import drop_leavers, seat_latecomers
from bot.live.match import LiveMatch, Placed, state_of
from bot.live.offers import Offer, open_offers, openings
from bot.live.stacking import MOVE_TIMER
from bot.live.watch import CHECK_TIMER, keep_watch
from bot.matches.skills import teams_changed
from bot.matches.state import Status
from bot.matches.store import require_match
from bot.matches.teams import MatchRef


@dataclass(frozen=True)
class News:
    match: MatchRef
    game: Game
    channel_id: int
    # The message that shows the offers, which is to go if there are none.
    offer_message_id: int | None
    offers: tuple[Offer, ...] = ()
    open_seats: int = 0
    # An offer that people haven't seen, and so is worth a new message.
    fresh_offer: bool = False
    self_service: bool = False
    hide_ratings: bool = False
    arrivals: tuple[Placed, ...] = ()


async def catch_up(guild: Guild, timer: timers.Timer) -> News | None:
    async with guild.write() as tx:
        match = await tx.get(MatchRow, timer.subject_id)
        if not await timers.consume(tx, timer) or match is None:
            return None
        if match.status != Status.READY:
            return await _wind_down(tx, match)
        state = await _current_state(tx, match)
        live = await LiveMatch.load(tx, match.id)
        leavers, arrivals = drop_leavers(live), await seat_latecomers(live)
        if leavers or arrivals:
            await teams_changed(tx, match, list(live.seats.values()), drop_in=True)
        await keep_watch(live)
        offers = open_offers(live)
        seen, state.offered = state.offered, [f"{o.opening.team} {o.role}" for o in offers if o.candidates]
        return News(
            match=live.ref,
            game=live.night.game,
            channel_id=live.night.channel_id,
            offer_message_id=state.offer_message_id,
            offers=tuple(offers),
            open_seats=len(openings(live)),
            fresh_offer=not set(state.offered) <= set(seen),
            self_service=live.night.options.auto_start,
            hide_ratings=live.night.config.hide_ratings,
            arrivals=tuple(arrivals),
        )


async def remember_offer(guild: Guild, match_id: int, message_id: int | None) -> None:
    async with guild.write() as tx:
        if state := await state_of(tx, match_id):
            state.offer_message_id = message_id
            # The match may have ended while the offer was being posted.
            if (await require_match(tx, match_id)).status != Status.READY:
                await match_ended(tx, match_id)


async def _current_state(tx: Tx, match: MatchRow) -> LiveMatchRow:
    """A reshuffle makes new teams, so the warm-up starts again and everyone is level."""
    state = await state_of(tx, match.id)
    if state is None:
        return tx.add(
            LiveMatchRow(match_id=match.id, teams_at=tx.now, reshuffles=len(match.shown), offered=[])
        )
    if state.reshuffles != len(match.shown):
        state.teams_at, state.reshuffles, state.quiet = tx.now, len(match.shown), False
        await tx.delete(LivePlayerRow, LivePlayerRow.match_id == match.id)
    return state


async def _wind_down(tx: Tx, match: MatchRow) -> News | None:
    for kind in (CHECK_TIMER, MOVE_TIMER):
        await timers.cancel(tx, kind, match.id)
    state = await state_of(tx, match.id)
    if state and match.status == Status.DRAFTING:
        # The teams are being made again, so the warm-up will start afresh.
        await tx.session.delete(state)
        await tx.delete(LivePlayerRow, LivePlayerRow.match_id == match.id)
    if state is None or state.offer_message_id is None:
        return None
    lobby = await tx.session.get_one(LobbyRow, match.lobby_id)
    return News(MatchRef.of(match), await tx.game(lobby.game_id), lobby.channel_id, state.offer_message_id)
