"""Making teams: snapshot, search in a thread, and commit only if the snapshot still holds."""

import asyncio
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime
from typing import cast

from balancer import Lineup, NoLegalTeams, Problem, Seat
from balancer.explain import evaluate
from balancer.problem import Teams
from balancer.split import deal_games, games_in
from bot import panels
from bot.config.lobby import Basis
from bot.db.tables.matches import MatchRow, SeatRow
from bot.errors import UserError
from bot.guilds.scope import Guild, Tx
from bot.lobbies.alternative import stored_alternative
from bot.lobbies.night import load_night, night_of
from bot.lobbies.seating import FIRST_REVISION, new_seed, require_room, start_match, write_lineup
from bot.lobbies.snapshot import Snapshot
from bot.lobbies.store import require_lobby
from bot.matches.state import Status, awaits_kick_off, keeps_teams
from bot.matches.store import MatchRef, move_to, require_match, seats_of, teams_in

MAX_RESHUFFLES = 50
_ATTEMPTS = 3
_UNSETTLED = "The lobby kept changing while the teams were being made. Try again."


async def balance(guild: Guild, lobby_id: int, basis: Basis | None = None) -> MatchRef:
    return (await start_matches(guild, lobby_id, basis))[0]


async def start_matches(
    guild: Guild,
    lobby_id: int,
    basis: Basis | None = None,
    *,
    kick_off_at: datetime | None = None,
    kick_off_by: int | None = None,
) -> list[MatchRef]:
    """As many as the lobby runs at once and its free players fill."""

    async def take(tx: Tx) -> Snapshot:
        night = require_room(await load_night(tx, await require_lobby(tx, lobby_id)))
        # The search would refuse too, but a refusal here is checked against the database.
        if obstacle := night.outlook.obstacle:
            raise NoLegalTeams(obstacle)
        return await Snapshot.take(tx, night, basis or night.options.basis)

    seed = new_seed()
    for attempt in range(1, _ATTEMPTS + 1):
        snapshot = await guild.recall(take)
        lineups = await _search(snapshot, seed)
        fairer = None if lineups[1:] else await snapshot.alternative(lineups[0], seed)
        offer = stored_alternative(fairer, FIRST_REVISION)
        columns = {"alternative": offer, "kick_off_at": kick_off_at, "kick_off_by": kick_off_by}
        async with guild.write() as tx:
            lobby = await require_lobby(tx, lobby_id)
            night = require_room(await load_night(tx, lobby))
            # A stream of arrivals must not put the match off for ever; the latest wait for the next one.
            if len(lineups) > night.room or not snapshot.holds(night, allow_arrivals=attempt == _ATTEMPTS):
                continue
            started: list[MatchRef] = []
            for lineup in lineups:
                night = await load_night(tx, lobby) if started else night
                match = await start_match(tx, night, lineup, snapshot, seed + len(started), **columns)
                started.append(MatchRef.of(match))
            return started
    raise UserError(_UNSETTLED)


async def _search(snapshot: Snapshot, seed: int) -> list[Lineup]:
    problem, night = snapshot.problem(), snapshot.night
    games = games_in(problem, night.room)
    if games == 1:
        return [await snapshot.search(problem, seed)]
    groups = await asyncio.to_thread(deal_games, problem, games, night.options.deal, seed)
    dealt = {player.id for group in groups for player in group}
    bench = tuple(player.id for player in problem.players if player.id not in dealt)
    lineups = [await snapshot.search(replace(problem, players=tuple(group)), seed) for group in groups]
    # Each is the fairest for its own players, but nothing proves the deal.
    return [replace(lineup, bench=bench, optimal=False) for lineup in lineups]


async def remake(guild: Guild, match_id: int) -> MatchRef:
    """Before kick-off, make the fairest teams from those who are here now, and tell them all."""
    for attempt in range(1, _ATTEMPTS + 1):
        async with guild.read() as tx:
            match = await _require_not_begun(tx, match_id)
            snapshot = await Snapshot.take(tx, await night_of(tx, match), cast(Basis, match.basis))
        lineup = await snapshot.search(snapshot.problem(), match.seed)
        fairer = await snapshot.alternative(lineup, match.seed)
        async with guild.write() as tx:
            match = await _require_not_begun(tx, match_id)
            if snapshot.holds(await night_of(tx, match), allow_arrivals=attempt == _ATTEMPTS):
                await write_lineup(tx, match, lineup, snapshot.skills, snapshot.learned)
                for seat in await seats_of(tx, match):
                    seat.locked = False
                match.shown, match.optimal = [], lineup.optimal
                match.alternative = stored_alternative(fairer, match.revision)
                panels.post(tx, panels.MATCH, match.id, lobby_id=match.lobby_id)
                return MatchRef.of(match)
    raise UserError(_UNSETTLED)


async def _require_not_begun(tx: Tx, match_id: int) -> MatchRow:
    match = await require_match(tx, match_id, Status.READY)
    if not awaits_kick_off(match, tx.now):
        raise UserError(f"Match {match.number} has kicked off. Reshuffle makes new teams all the same.")
    _require_loose_teams(match)
    return match


def _require_loose_teams(match: MatchRow) -> None:
    if keeps_teams(match):
        raise UserError("These teams stay together. Sub replaces a player, and Cancel drops the match.")


async def reshuffle(guild: Guild, match_id: int, revision: int) -> MatchRef:
    """Move to the best line-up not yet shown, around the locks."""
    for attempt in range(1, _ATTEMPTS + 1):
        async with guild.read() as tx:
            match = await require_match(tx, match_id, Status.READY, revision=revision)
            night = await night_of(tx, match)
            snapshot = await Snapshot.take(tx, night, cast(Basis, match.basis))
            seats = await seats_of(tx, match)
        _require_loose_teams(match)
        if len(match.shown) >= MAX_RESHUFFLES:
            raise UserError(f"That is {MAX_RESHUFFLES} reshuffles. Cancel and balance again to start over.")
        shown = [*map(_read_teams, match.shown), teams_in(seats)]
        problem = pinned(
            snapshot.problem(), [seat for seat in seats if seat.seated and (seat.locked or seat.moved_from)]
        )
        # Someone who was unstacked and is now out must not land on the side that they were moved from.
        barred = {seat.player_id for seat in seats if seat.moved_from and not seat.seated}
        problem = replace(problem, players=tuple(p for p in problem.players if p.id not in barred))
        lineup = await snapshot.search(problem, match.seed + len(shown), avoid=shown)
        async with guild.write() as tx:
            match = await require_match(tx, match_id, Status.READY, revision=revision)
            night = await night_of(tx, match)
            if snapshot.holds(night, allow_arrivals=attempt == _ATTEMPTS):
                await write_lineup(tx, match, lineup, snapshot.skills, snapshot.learned)
                match.shown = [[[[s.player_id, s.role] for s in team] for team in teams] for teams in shown]
                match.worse_by = None if snapshot.basis == "random" else _worse_by(problem, shown[0], lineup)
                if called_up := sorted(_accounts(await seats_of(tx, match)) - _accounts(seats)):
                    # An edit notifies nobody.
                    panels.post(tx, panels.MATCH, match.id, lobby_id=match.lobby_id, ping=called_up)
                return MatchRef.of(match)
    raise UserError(_UNSETTLED)


def _accounts(seats: Sequence[SeatRow]) -> set[int]:
    return {seat.player.discord_id for seat in seats if seat.seated and seat.player.discord_id}


def pinned(problem: Problem, seats: Sequence[SeatRow]) -> Problem:
    """The problem with these players locked where they sit."""
    places = {seat.player_id: seat for seat in seats}
    players = (
        replace(p, lock_team=places[p.id].team, lock_role=places[p.id].role) if p.id in places else p
        for p in problem.players
    )
    return replace(problem, players=tuple(players))


def _read_teams(stored: list[list[tuple[int, str]]]) -> Teams:
    one, two = (tuple(Seat(player_id, role, 0) for player_id, role in team) for team in stored)
    return one, two


def _worse_by(problem: Problem, first: Teams, lineup: Lineup) -> float | None:
    """How far the score has risen since the first line-up; None if one of its players has since gone."""
    if not {seat.player_id for team in first for seat in team} <= {player.id for player in problem.players}:
        return None
    return lineup.score - evaluate(problem, first).score


async def lock_seats(guild: Guild, match_id: int, revision: int, chosen: Collection[int]) -> MatchRef:
    """Hold the chosen players in place for this match's reshuffles, and free the others."""
    async with guild.write() as tx:
        match = await require_match(tx, match_id, Status.READY, revision=revision)
        for seat in await seats_of(tx, match):
            seat.locked = seat.seated and seat.player_id in chosen
        return MatchRef.of(match)


async def cancel(guild: Guild, match_id: int) -> MatchRef:
    """Drop an open match. Nobody left the queue for it, so everyone keeps their place."""
    async with guild.write() as tx:
        match = await require_match(tx, match_id)
        await move_to(tx, match, Status.CANCELLED)
        return MatchRef.of(match)


async def repost(guild: Guild, match_id: int) -> MatchRef:
    async with guild.write() as tx:
        match = await require_match(tx, match_id)
        panels.post(tx, panels.MATCH, match.id, lobby_id=match.lobby_id, ping=())
        return MatchRef.of(match)
