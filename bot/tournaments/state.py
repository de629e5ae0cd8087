"""A tournament as it stands: its teams, and what its matches add up to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from typing import cast

from sqlalchemy import select

from balancer.tournament import Progress, fold
from balancer.tournament.fixtures import Fixture, Format, Leg, Rules, State
from bot.db.tables.lobbies import LobbyRow
from bot.db.tables.matches import MatchKind, MatchRow
from bot.db.tables.tournaments import LegRow, MemberRow, TeamRow, TournamentRow
from bot.errors import UserError
from bot.guilds.scope import Guild, Tx
from bot.matches.state import OPEN, Status

PANEL, CHAMPION_PANEL = "tournament", "champion"


class Phase(Enum):
    PREVIEW = auto()
    RUNNING = auto()
    ENDED = auto()


_REFUSALS = {
    Phase.PREVIEW: "That tournament hasn't started yet. A host can press Start.",
    Phase.RUNNING: "That tournament has started. /tournament standings shows it.",
    Phase.ENDED: "That tournament is over. /tournament create makes a new one.",
}


@dataclass(frozen=True)
class Tournament:
    row: TournamentRow
    lobby: LobbyRow
    # By seed.
    teams: Sequence[TeamRow]
    # In order of signing up.
    members: Sequence[MemberRow]
    # Oldest first. A forfeit has no match.
    legs: Mapping[LegRow, MatchRow | None]

    @property
    def phase(self) -> Phase:
        if self.row.ended_at or self.lobby.closed_at:
            return Phase.ENDED
        return Phase.RUNNING if self.row.started_at else Phase.PREVIEW

    @cached_property
    def progress(self) -> Progress:
        return self.progress_if({})

    def progress_if(self, states: Mapping[int, State]) -> Progress:
        """Where it would stand with these matches, by id, in these states."""
        row = self.row
        rules = Rules(cast(Format, row.format), len(self.teams), row.best_of, row.final_best_of)
        withdrawn = {team.seed: team.withdrawn_in for team in self.teams if team.withdrawn_in is not None}
        legs = ((row.match_id or 0, _leg(row, match)) for row, match in self.legs.items())
        return fold(rules, [replace(leg, state=states.get(i, leg.state)) for i, leg in legs], withdrawn)

    @cached_property
    def _fixtures(self) -> dict[tuple[str, int | None, int | None], Fixture]:
        return {(fixture.key, *fixture.teams): fixture for fixture in self.progress.fixtures}

    def fixture_of(self, leg: LegRow) -> Fixture | None:
        """None once a correction has given that fixture other teams."""
        return self._fixtures.get((leg.fixture, leg.team_one, leg.team_two))

    def leg_of(self, match_id: int) -> LegRow:
        return next(leg for leg in self.legs if leg.match_id == match_id)

    def team(self, seed: int) -> TeamRow:
        if not 0 <= seed < len(self.teams):
            raise UserError("That team isn't in this tournament any more.")
        return self.teams[seed]

    def members_of(self, seed: int) -> list[MemberRow]:
        return [member for member in self.members if member.team == seed]

    def captain(self, seed: int) -> MemberRow | None:
        """The one who was named, or else the first to sign up who can press a button."""
        members = self.members_of(seed)
        able = (member for member in members if member.role and member.player.confirmed_account)
        return next((member for member in members if member.captain), next(able, None))

    def captains_in(self, match_id: int) -> frozenset[int]:
        """Their player ids."""
        leg = self.leg_of(match_id)
        return frozenset(c.player_id for seed in (leg.team_one, leg.team_two) if (c := self.captain(seed)))

    def team_led_by(self, user_id: int) -> TeamRow | None:
        captains = ((team, self.captain(team.seed)) for team in self.teams)
        return next((team for team, c in captains if c and c.player.confirmed_account == user_id), None)

    def is_in(self, seed: int) -> bool:
        """Whether the team may still have a game to play."""
        fixtures = [fixture for fixture in self.progress.fixtures if seed in fixture.teams]
        beaten = self.progress.rules.is_knockout and any(f.loser == seed for f in fixtures[-1:])
        return not beaten and self.teams[seed].withdrawn_in is None


def _leg(leg: LegRow, match: MatchRow | None) -> Leg:
    teams = leg.team_one, leg.team_two
    if match is None:
        return Leg(leg.fixture, teams, State.FORFEITED, teams[leg.forfeited_by == leg.team_one])
    if match.status != Status.FINISHED:
        return Leg(leg.fixture, teams, State.OPEN if match.status in OPEN else State.DROPPED)
    winner = teams[match.winner - 1] if match.winner else None
    return Leg(leg.fixture, teams, State.PLAYED, winner, (match.score_one or 0, match.score_two or 0))


async def load(tx: Tx, row: TournamentRow) -> Tournament:
    """A write loads it afresh, as any change moves its standings. A read's panels share one."""
    if tx.writes:
        return await _load(tx, row)
    if row.id not in tx.loaded.tournaments:
        tx.loaded.tournaments[row.id] = await _load(tx, row)
    return tx.loaded.tournaments[row.id]


async def _load(tx: Tx, row: TournamentRow) -> Tournament:
    legs = select(LegRow, MatchRow).outerjoin(MatchRow).where(LegRow.tournament_id == row.id)
    return Tournament(
        row,
        await tx.one(LobbyRow, row.lobby_id),
        await tx.all(tx.select(TeamRow, TeamRow.tournament_id == row.id).order_by(TeamRow.seed)),
        await tx.all(tx.select(MemberRow, MemberRow.tournament_id == row.id).order_by(MemberRow.id)),
        {leg: match for leg, match in await tx.session.execute(legs.order_by(LegRow.id))},  # noqa: C416
    )


async def require(tx: Tx, tournament_id: int, *phases: Phase, revision: int | None = None) -> Tournament:
    """The tournament, provided that it is in one of `phases` and is still what the clicked panel showed."""
    row = await tx.get(TournamentRow, tournament_id)
    if row is None:
        raise UserError("That tournament was cancelled. /tournament create makes a new one.")
    tournament = await load(tx, row)
    if phases and tournament.phase not in phases:
        raise UserError(_REFUSALS[tournament.phase])
    if revision is not None and revision != row.revision:
        raise UserError("The teams changed just before your click. Look at the panel and try again.")
    return tournament


async def of_match(tx: Tx, match: MatchRow) -> Tournament | None:
    """It costs no statement where the match is in no tournament."""
    if match.kind is not MatchKind.TOURNAMENT_LEG:
        return None
    row = await tx.first(tx.select(TournamentRow).join(LegRow).where(LegRow.match_id == match.id))
    return await load(tx, row) if row else None


async def latest_in(tx: Tx, lobby_id: int) -> TournamentRow | None:
    query = tx.select(TournamentRow, TournamentRow.lobby_id == lobby_id)
    return await tx.first(query.order_by(TournamentRow.id.desc()))


async def id_in(guild: Guild, channel_id: int) -> int:
    """The channel's latest tournament, even if its lobby has closed."""
    async with guild.read() as tx:
        query = tx.select(TournamentRow).join(LobbyRow).where(LobbyRow.channel_id == channel_id)
        shown = TournamentRow.started_at.is_not(None) | LobbyRow.closed_at.is_(None)
        if row := await tx.first(query.where(shown).order_by(TournamentRow.id.desc())):
            return row.id
    raise UserError("This channel has no tournament. A host can make one with /tournament create.")


async def sides_in(tx: Tx, match: MatchRow) -> dict[int, int]:
    """By player id: the side of the match that they belong to, or 0 if another team still needs them."""
    tournament = await of_match(tx, match)
    if tournament is None:
        return {}
    leg = tournament.leg_of(match.id)
    sides = dict.fromkeys(filter(tournament.is_in, range(len(tournament.teams))), 0)
    sides |= {leg.team_one: 1, leg.team_two: 2}
    return {m.player_id: sides[m.team] for m in tournament.members if m.team in sides}
