"""Reading a draft from its match's seats, and writing it back.

Each read compares the seats with the lobby, so a draft needn't be told who has left or joined.
"""

from dataclasses import dataclass, replace
from typing import cast

from balancer import Problem, Seat
from balancer.draft.completion import TEAMS, Pick
from balancer.draft.rules import Draft, Order
from balancer.explain import evaluate
from bot import panels, timers
from bot.config.lobby import Basis
from bot.db.tables.drafts import DraftRow, PickRow
from bot.db.tables.matches import MatchRow, SeatRow
from bot.drafts.state import DraftState, Mark, PickMethod
from bot.guilds.scope import Guild, Tx
from bot.lobbies.night import night_of
from bot.lobbies.seating import add_seat, bench, sit, write_lineup
from bot.lobbies.snapshot import Snapshot
from bot.matches.state import Status
from bot.matches.store import MatchRef, move_to, require_match, seats_of

PICK_TIMER = "draft.pick"
DRAFT_LEAVER_TIMER = "draft.leaver"


@dataclass(frozen=True)
class DraftUpdate:
    match: MatchRef
    # What happened, in a sentence.
    text: str


@dataclass(frozen=True)
class StoredDraft:
    """A draft with its rows, within one transaction."""

    tx: Tx
    match: MatchRow
    row: DraftRow
    seats: dict[int, SeatRow]
    picks: dict[int, PickRow]
    state: DraftState

    async def save(self, state: DraftState, text: str, *, finish: bool = True) -> DraftUpdate:
        """With `finish`, full teams end the draft. Otherwise they wait for a host."""
        finished = finish and not state.draft.seats_left
        led = {seat.player_id for seat in self.seats.values() if self._is_captain(seat)}
        new = [state.snapshot.night.attendees[i].player for i in state.captains.values() if i not in led]
        await self._write_seats(state)
        await self._write_picks(state)
        self.match.revision += 1
        if finished:
            await self._finish(state)
        seconds = state.snapshot.night.options.pick_seconds
        if not seconds or not state.draft.seats_left:
            await timers.cancel(self.tx, PICK_TIMER, self.match.id)
            self.row.due_at = None
        elif self.row.due_at is None or new or _position(state) != _position(self.state):
            self.row.due_at = await timers.schedule(self.tx, PICK_TIMER, self.match.id, seconds)
        accounts = [player.confirmed_account for player in new if player.confirmed_account]
        up = state.captain_on_turn
        if up and up != self.state.captain_on_turn and (account := state.account(up)):
            accounts.append(account)
        if accounts and not finished:
            # An edit notifies nobody.
            panels.post(
                self.tx, panels.MATCH, self.match.id, lobby_id=self.match.lobby_id, ping=sorted({*accounts})
            )
        return DraftUpdate(state.match, text)

    def _is_captain(self, seat: SeatRow) -> bool:
        return seat.id in self.picks and self.picks[seat.id].captain

    async def _write_seats(self, state: DraftState) -> None:
        picks = {pick.player_id: pick for pick in state.draft.picks}
        pool = {player.id for player in state.draft.pool}
        for player_id in (self.seats.keys() & state.late) - picks.keys():
            await self.tx.session.delete(self.seats.pop(player_id))
        for player_id in picks.keys() - self.seats.keys():
            self.seats[player_id] = await add_seat(self.tx, self.match, player_id)
        for player_id, seat in self.seats.items():
            seat.stepped_down = player_id in state.stepped_down
            if pick := picks.get(player_id):
                sit(seat, pick.team, pick.role, state.snapshot.skills[player_id])
            else:
                bench(seat)
                seat.reserved = player_id in pool
        await self.tx.session.flush()

    async def _write_picks(self, state: DraftState) -> None:
        seat_ids = [self.seats[pick.player_id].id for pick in state.draft.picks]
        await self.tx.delete(PickRow, PickRow.draft_id == self.row.id, PickRow.seat_id.not_in(seat_ids))
        for pick, seat_id in zip(state.draft.picks, seat_ids, strict=True):
            row = self.picks.get(seat_id) or self.tx.add(PickRow(draft_id=self.row.id, seat_id=seat_id))
            mark = state.marks[pick.player_id]
            row.step, row.how = mark.step, mark.how
            row.captain, row.late = pick.player_id in state.captains.values(), pick.player_id in state.late

    async def _finish(self, state: DraftState) -> None:
        draft = state.draft
        one, two = (tuple(Seat(p.player_id, p.role, draft.skill(p)) for p in draft.team(n)) for n in TEAMS)
        lineup = evaluate(draft.problem, (one, two))
        waited = tuple(player_id for player_id in lineup.bench if player_id not in state.late)
        await move_to(self.tx, self.match, Status.READY)
        await write_lineup(self.tx, self.match, replace(lineup, bench=waited), state.snapshot.skills)


def _position(state: DraftState) -> object:
    """A captain's time starts again when this changes, so not for a change of role."""
    return {(pick.player_id, pick.team) for pick in state.draft.picks}, state.captains


async def read_draft(guild: Guild, match_id: int) -> DraftState:
    async with guild.read() as tx:
        return (await require_draft(tx, match_id)).state


async def require_draft(tx: Tx, match_id: int, revision: int | None = None) -> StoredDraft:
    return await load_draft(tx, await require_match(tx, match_id, Status.DRAFTING, revision=revision))


async def draft_due(tx: Tx, timer: timers.Timer) -> StoredDraft | None:
    """Consume a draft's timer. None if it has fired already, or the draft is over."""
    match = await tx.get(MatchRow, timer.subject_id)
    if not await timers.consume(tx, timer) or match is None or match.status != Status.DRAFTING:
        return None
    return await load_draft(tx, match)


async def load_draft(tx: Tx, match: MatchRow, named: dict[int, int] | None = None) -> StoredDraft:
    (row,) = await tx.all(tx.select(DraftRow, DraftRow.match_id == match.id))
    night = await night_of(tx, match)
    snapshot = await Snapshot.take(tx, night, cast(Basis, match.basis))
    seats = {seat.id: seat for seat in await seats_of(tx, match)}
    rows = await tx.all(tx.select(PickRow, PickRow.draft_id == row.id).order_by(PickRow.step, PickRow.id))
    picks = {
        Pick(seat.player_id, seat.team, seat.role): pick
        for pick in rows
        if (seat := seats.get(pick.seat_id)) and seat.team and seat.role
    }
    dealt = {seat.player_id for seat in seats.values()} - {p.player_id for p, r in picks.items() if r.late}
    late = frozenset(night.attendees.keys() - dealt)
    state = DraftState(
        match=MatchRef.of(match),
        revision=match.revision,
        snapshot=snapshot,
        draft=Draft.of(_latecomers_last(snapshot.problem(), late), cast(Order, row.pick_order), picks),
        marks={pick.player_id: Mark(own.step, PickMethod(own.how)) for pick, own in picks.items()},
        captains={pick.team: pick.player_id for pick, own in picks.items() if own.captain},
        late=late,
        stepped_down=frozenset(seat.player_id for seat in seats.values() if seat.stepped_down),
        due_at=row.due_at,
    )
    by_player = {seat.player_id: seat for seat in seats.values()}
    return StoredDraft(tx, match, row, by_player, {r.seat_id: r for r in rows}, state.with_captains(named))


def _latecomers_last(problem: Problem, late: frozenset[int]) -> Problem:
    """An arrival may fill a gap, but never pushes anyone out of the pool."""
    behind = max((player.level for player in problem.players), default=0) + 1
    players = (replace(p, level=p.level + behind) if p.id in late else p for p in problem.players)
    return replace(problem, players=tuple(players))
