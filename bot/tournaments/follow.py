"""Bringing a tournament's matches into line with its standings, in the transaction that changed them."""

from collections.abc import Sequence

from sqlalchemy import select

from balancer import Lineup, Seat
from balancer.tournament.fixtures import Fixture, State
from bot import panels
from bot.db.tables.matches import MatchKind, MatchRow
from bot.db.tables.tournaments import LegRow, MemberRow, TournamentRow
from bot.facts import TournamentChanged
from bot.guilds.scope import Tx
from bot.lobbies.lobby import Lobby
from bot.lobbies.seating import create_match, new_seed, write_lineup
from bot.lobbies.skills import Skills
from bot.lobbies.store import load_lobby
from bot.matches.state import OPEN
from bot.matches.store import last_number
from bot.panels import Follows
from bot.tournaments import state
from bot.tournaments.creating import skills_in
from bot.tournaments.state import Tournament


async def follow_leg(tx: Tx, match: MatchRow) -> None:
    if tournament_id := await tx.first(select(LegRow.tournament_id).where(LegRow.match_id == match.id)):
        tx.note(TournamentChanged(tournament_id))


async def follow_tournament(tx: Tx, tournament_id: int) -> None:
    panels.outdate(tx, state.PANEL, tournament_id)
    row = await tx.get(TournamentRow, tournament_id)
    if row and row.started_at:
        # Its open matches name the teams and their captains.
        panels.outdate_lobby(tx, row.lobby_id, Follows.LOBBY)
        await _catch_up(tx, await load_lobby(tx, row.lobby_id), await state.load(tx, row))


async def make_way(tx: Tx, lobby: Lobby, match: MatchRow) -> bool:
    """Cancel what its teams have gone on to, so that a finished match can open again. False if it can't."""
    tournament = await state.of_match(tx, match)
    if tournament is None:
        return True
    if not await can_go_on(tx, tournament):
        return False
    own = tournament.leg_of(match.id)
    later = [
        other
        for leg, other in tournament.legs.items()
        if other and other.status in OPEN and {leg.team_one, leg.team_two} & {own.team_one, own.team_two}
    ]
    progress = tournament.progress_if({match.id: State.OPEN} | {other.id: State.DROPPED for other in later})
    for other in later:
        lobby.cancel(other)
    return any(fixture.key == own.fixture for fixture in progress.due)


async def _catch_up(tx: Tx, lobby: Lobby, tournament: Tournament) -> None:
    row, progress = tournament.row, tournament.progress
    due = progress.due if await can_go_on(tx, tournament) else []
    for leg, match in tournament.legs.items():
        fixture = tournament.fixture_of(leg)
        if match and match.status in OPEN and fixture not in due:
            lobby.cancel(match)
        elif match and match.status in OPEN:
            match.team_one_name = tournament.teams[leg.team_one].name
            match.team_two_name = tournament.teams[leg.team_two].name
        if fixture is None:
            await tx.session.delete(leg)
    if waiting := [fixture for fixture in due if not fixture.playing]:
        await _open(tx, lobby, tournament, waiting)
    if progress.champion is not None and not row.ended_at:
        panels.post(tx, state.CHAMPION_PANEL, row.id, lobby_id=row.lobby_id)
    elif row.ended_at:
        panels.outdate(tx, state.CHAMPION_PANEL, row.id)
    row.ended_at = None if due else row.ended_at or tx.now


async def can_go_on(tx: Tx, tournament: Tournament) -> bool:
    """A correction brings a finished tournament back to life, unless its lobby has moved on."""
    row, lobby = tournament.row, tournament.lobby
    if row.stopped or lobby.closed_at or lobby.game_id != row.game_id:
        return False
    if row.ended_at is None:
        return True
    since = (
        MatchRow.lobby_id == lobby.id,
        MatchRow.kind != MatchKind.TOURNAMENT_LEG,
        MatchRow.status.in_(OPEN),
    )
    return await state.latest_in(tx, lobby.id) is row and not await tx.first(tx.select(MatchRow, *since))


async def _open(tx: Tx, lobby: Lobby, tournament: Tournament, fixtures: Sequence[Fixture]) -> None:
    skills, legs = await skills_in(tx, lobby), {}
    for number, fixture in enumerate(fixtures, await last_number(tx) + 1):
        one, two = fixture.teams
        assert one is not None and two is not None
        match = create_match(lobby, number, skills.basis, new_seed(), kind=MatchKind.TOURNAMENT_LEG)
        legs[match] = LegRow(tournament_id=tournament.row.id, fixture=fixture.key, team_one=one, team_two=two)
        match.team_one_name, match.team_two_name = tournament.teams[one].name, tournament.teams[two].name
        first, second = (_line_up(lobby, skills, tournament.members_of(seed)) for seed in (one, two))
        lineup = Lineup(teams=(first, second), bench=(), passed_over=(), score=0, costs=(), warnings=())
        write_lineup(lobby, match, lineup, skills)
    await tx.session.flush()
    for match, leg in legs.items():
        tx.add(leg).match_id = match.id


def _line_up(lobby: Lobby, skills: Skills, members: Sequence[MemberRow]) -> tuple[Seat, ...]:
    """A team's own reserves stand in for those who aren't there. Any seat left empty is then offered."""
    here = {i: entry for i, entry in lobby.entries.items() if not lobby.match_of(i)}
    reserves = [
        m.player_id for m in members if not m.role and m.player_id in here and not here[m.player_id].afk
    ]
    seats = []
    for member in members:
        if (role := member.role) not in lobby.game.role_names or role is None:
            continue
        player_id = member.player_id
        if reserves and (player_id not in here or here[player_id].afk):
            player_id = next((i for i in reserves if role in lobby.roles_of(here[i])), reserves[0])
            reserves.remove(player_id)
        if player_id in here:
            seats.append(Seat(player_id, role, skills[player_id].sr[role]))
    return tuple(seats)
