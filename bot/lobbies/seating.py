"""Writing a line-up into a match. Balancing, drafting and substituting all go through here."""

import secrets
from collections.abc import Iterable, Mapping
from itertools import chain, count
from types import SimpleNamespace
from typing import cast

from sqlalchemy import insert

from balancer import Lineup
from balancer.ratings import Ratings
from bot.config.lobby import Basis
from bot.db.tables.matches import MatchRow, SeatRow
from bot.db.tables.roster import PlayerRow
from bot.guilds.scope import Tx
from bot.lobbies.maps import draw_maps
from bot.lobbies.night import Night
from bot.lobbies.skills import Skill, Skills, revise_teams, win_chance
from bot.lobbies.snapshot import Snapshot
from bot.matches.state import Status, refusal
from bot.matches.store import last_number, seats_of

FIRST_REVISION = 1
_MAPS_TO_VOTE_ON = 3
_INSERT = insert(SeatRow)
# Rows that go in together must give the same columns.
_NEW_SEAT: dict[str, object] = {
    c.key: getattr(c.default, "arg", None) for c in SeatRow.__table__.c if not c.primary_key
} | {"ranks": {}}


def new_seed() -> int:
    return secrets.randbits(48)


def require_no_match(night: Night) -> None:
    if night.matches:
        raise refusal(night.matches[-1].number, night.matches[-1].status)


def require_room(night: Night) -> Night:
    """The lobby without the players of its open matches, provided that another may start beside them."""
    if night.matches and (not night.room or night.free.outlook.obstacle):
        require_no_match(night)
    return night.free


async def create_match(
    tx: Tx,
    night: Night,
    status: Status,
    basis: Basis,
    seed: int,
    *,
    best_of: int = 1,
    voice_pair: int = 0,
    **columns: object,
) -> MatchRow:
    """Load the night afresh for each match, so that it gets voice channels that no other is using."""
    taken = {match.voice_pair for match in (*night.matches, *night.others)}
    maps = draw_maps(night, seed, _MAPS_TO_VOTE_ON if night.options.map_vote else 1)
    match = MatchRow(
        lobby_id=night.lobby_id,
        number=await last_number(tx) + 1,
        game_id=night.game.id,
        status=status,
        drafted=status is Status.DRAFTING,
        seed=seed,
        basis=basis,
        map_name=maps[0] if maps else None,
        map_choices=maps if len(maps) > 1 else [],
        voice_pair=next(pair for pair in chain([voice_pair], count()) if pair not in taken),
        created_at=tx.now,
        **columns,
    )
    if best_of > 1:
        match.best_of, match.series = best_of, match.number
    tx.add(match)
    await tx.session.flush()
    return match


async def add_seat(tx: Tx, match: MatchRow, player_id: int) -> SeatRow:
    """A new row on the bench."""
    player = await tx.one(PlayerRow, player_id)
    return tx.add(SeatRow(match_id=match.id, player_id=player_id, player=player, credited=True, seated=False))


def sit(seat: SeatRow, team: int, role: str, skill: Skill) -> None:
    seat.team, seat.role = team, role
    seat.seated = seat.reserved = seat.credited = True
    seat.passed_over, seat.filled = False, skill.favourite not in (None, role)
    seat.rank_label, seat.declared, seat.sr = skill.labels[role], skill.declared[role], skill.sr[role]
    seat.ranks, seat.community_mean = dict(skill.declared), skill.community_mean
    seat.modifier, seat.streak_help, seat.form = skill.modifier, skill.streak_help, skill.form


def bench(seat: SeatRow) -> None:
    seat.team = seat.role = None
    seat.seated = seat.reserved = seat.locked = seat.filled = False


async def start_match(
    tx: Tx, night: Night, lineup: Lineup, snapshot: Snapshot, seed: int, **columns: object
) -> MatchRow:
    """As `create_match` and then `write_lineup`, but the match's row is written once."""
    seats = {player_id: _new_seat(player_id) for player_id in _in_order(lineup)}
    _place(seats, lineup, snapshot.skills)
    chance = await win_chance(tx, night.game, list(seats.values()), snapshot.learned)
    columns |= {"revision": FIRST_REVISION, "optimal": lineup.optimal, "win_chance": chance}
    match = await create_match(
        tx, night, Status.READY, snapshot.basis, seed, best_of=night.options.best_of, voice_pair=0, **columns
    )
    await _insert_together(tx, match, seats.values())
    return match


async def write_lineup(
    tx: Tx, match: MatchRow, lineup: Lineup, skills: Skills, learned: Ratings | None = None
) -> None:
    """Make the match's seats those of the line-up. A player who stays keeps their row and its marks."""
    match.reopened = False
    rows, wanted = {seat.player_id: seat for seat in await seats_of(tx, match)}, _in_order(lineup)
    for player_id in rows.keys() - set(wanted):
        gone = rows.pop(player_id)
        if gone.moved_from:
            # Kept, so that they can't come back on the side that they were moved from.
            gone.seated = gone.reserved = gone.credited = False
        else:
            await tx.session.delete(gone)
    fresh = {player_id: _new_seat(player_id) for player_id in wanted if player_id not in rows}
    _place(rows | fresh, lineup, skills)
    if fresh:
        await _insert_together(tx, match, fresh.values())
    await revise_teams(tx, match, learned=learned)


def _in_order(lineup: Lineup) -> list[int]:
    """The engine lists teams by skill, and seats are shown in their order even where ratings are hidden."""
    return [*sorted(seat.player_id for team in lineup.teams for seat in team), *lineup.bench]


def _place(rows: Mapping[int, SeatRow], lineup: Lineup, skills: Skills) -> None:
    for number, team in enumerate(lineup.teams, 1):
        for seat in team:
            sit(rows[seat.player_id], number, seat.role, skills[seat.player_id])
    for player_id in lineup.bench:
        bench(rows[player_id])
        rows[player_id].passed_over = player_id in lineup.passed_over


def _new_seat(player_id: int) -> SeatRow:
    """Only the columns, for `_insert_together`. The session would make a statement for each seat."""
    return cast(SeatRow, SimpleNamespace(**_NEW_SEAT | {"player_id": player_id}))


async def _insert_together(tx: Tx, match: MatchRow, seats: Iterable[SeatRow]) -> None:
    owners = {"guild_id": tx.guild_id, "match_id": match.id}
    await tx.save_quietly(SeatRow, _INSERT, *(vars(seat) | owners for seat in seats))
