"""A match and its lobby as the panels show them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Any, cast

from balancer import Lineup, Problem, Seat
from balancer.explain import evaluate, strength
from balancer.problem import Caution
from bot.config.guild import Audience
from bot.config.lobby import Basis
from bot.db.tables.lobbies import LobbyRow
from bot.db.tables.matches import MatchRow, SeatRow
from bot.drafts.lifecycle import is_as_drafted
from bot.guilds.scope import Guild, Tx
from bot.lobbies.alternative import on_offer
from bot.lobbies.night import Night, engine_player, load_night
from bot.lobbies.skills import GUESSED
from bot.matches.score import TeamNames, describe, names_of, score_of
from bot.matches.series import Series
from bot.matches.state import Status, keeps_teams
from bot.matches.store import require_match
from bot.roster.lookup import players_by_id
from bot.roster.player import RosterPlayer, display_names
from bot.views.tournament import LegView, leg_view


@dataclass(frozen=True, kw_only=True)
class SeatSkill:
    rank_label: str
    ranked: bool
    streak_help: float
    sr: float
    form: float


@dataclass(frozen=True, kw_only=True)
class SeatView:
    player: RosterPlayer
    name: str
    team: int | None
    role: str
    seated: bool
    credited: bool
    locked: bool
    passed_over: bool
    moved_from: int | None
    vote: int | None
    # None where ratings are hidden from the audience.
    skill: SeatSkill | None


@dataclass(frozen=True)
class Analysis:
    """The seated players of an open match, with the skill that they were seated on, and their score."""

    problem: Problem
    lineup: Lineup


@dataclass(frozen=True)
class AlternativeView:
    """How far apart a role would be if one player came in out of turn."""

    role: str
    gap: float
    incoming: str
    outgoing: str
    # Whether the outgoing player sat out the last match too.
    has_waited: bool


@dataclass(frozen=True, kw_only=True)
class MatchView:
    night: Night
    id: int
    number: int
    game_id: str
    status: Status
    revision: int
    basis: Basis
    # The teams are still those that the captains picked.
    as_drafted: bool
    optimal: bool
    reshuffles: int
    worse_by: float | None
    team_names: TeamNames
    # Its place in a tournament, if it has one.
    leg: LegView | None
    map_name: str | None
    # While the players vote: each map on offer, with its votes.
    map_votes: dict[str, int]
    series: Series | None
    # They are a tournament's, or those of a series that has begun.
    keeps_teams: bool
    kick_off_at: datetime | None
    reopened: bool
    winner: int | None
    score: tuple[int, int] | None
    finished_at: datetime | None
    seats: tuple[SeatView, ...]
    warnings: tuple[Caution, ...]
    # A gap is wide or a rank is a guess, so even proven teams can't be called fair.
    doubtful: bool
    # These three are None where ratings are hidden from the audience.
    win_chance: float | None
    analysis: Analysis | None
    alternative: AlternativeView | None

    def seen_by(self, audience: Audience) -> "MatchView":
        if self.night.config.shows_ratings_to(audience):
            return self
        return replace(
            self,
            seats=tuple(replace(seat, skill=None) for seat in self.seats),
            warnings=tuple(warning for warning in self.warnings if not warning.reveals_skill),
            win_chance=None,
            analysis=None,
            alternative=None,
        )

    def team(self, number: int) -> list[SeatView]:
        """Those seated in team 1 or 2, in the game's order of roles."""
        return self._teams[number]

    @cached_property
    def _teams(self) -> dict[int, list[SeatView]]:
        return {number: _team(self.night, self.seats, number) for number in (1, 2)}

    def team_name(self, number: int) -> str:
        return self.team_names[number - 1]

    def strength(self, number: int) -> float | None:
        return (
            strength(self.night.game, [s.sr for s in self.analysis.lineup.teams[number - 1]])
            if self.analysis
            else None
        )

    @property
    def bench(self) -> list[SeatView]:
        """Without those whom another match has since taken."""
        return [s for s in self.seats if s.team is None and s.player.id not in self.night.reserved]

    @cached_property
    def is_newest(self) -> bool:
        """Whether the night goes on, and this match's people are waiting for what comes next."""
        night = self.night
        if self.status is Status.FINISHED:
            last = [played.number for played in night.own_history[-1:]] == [self.number]
        else:
            last = all(played.number < self.number for played in night.own_history)
        people = (seat.player.id for seat in self.seats if seat.seated or seat.credited)
        return last and not night.closed and bool(night.room) and not night.has_moved_on(people)

    @cached_property
    def is_latest_result(self) -> bool:
        """Matches that ran side by side are all the latest."""
        night = self.night
        latest = night.own_history[-night.options.most_matches(night.game) :]
        recent = any(played.number == self.number for played in latest)
        return not night.closed and recent and night.is_last_result_of_its_players(self.number)

    @property
    def result(self) -> str:
        return describe(self.winner, self.score, self.team_names)


async def read_match(
    guild: Guild, match_id: int, *statuses: Status, audience: Audience = Audience.PLAYERS
) -> MatchView:
    async with guild.read() as tx:
        match = await require_match(tx, match_id, *statuses)
        night = await load_night(tx, await tx.one(LobbyRow, match.lobby_id))
        return await load_view(tx, night, match, audience)


async def load_view(tx: Tx, night: Night, match: MatchRow, audience: Audience) -> MatchView:
    night = night.around(match)
    rows = await tx.find(SeatRow, match_id=match.id)
    seats = _seat_views(rows, await players_by_id(tx, (row.player_id for row in rows)))
    analysis = _analyse(night, seats) if match.status == Status.READY else None
    return MatchView(
        night=night,
        id=match.id,
        number=match.number,
        game_id=match.game_id,
        status=Status(match.status),
        revision=match.revision,
        basis=cast(Basis, match.basis),
        as_drafted=match.drafted and match.status == Status.READY and await is_as_drafted(tx, match),
        optimal=match.optimal,
        reshuffles=len(match.shown),
        worse_by=match.worse_by,
        team_names=names_of(match),
        leg=await leg_view(tx, match),
        map_name=match.map_name,
        map_votes={name: sum(r.seated and r.map_vote == name for r in rows) for name in match.map_choices},
        series=Series.of(match, night.history),
        keeps_teams=keeps_teams(match),
        kick_off_at=match.kick_off_at,
        reopened=match.reopened,
        winner=match.winner,
        score=score_of(match),
        finished_at=match.finished_at,
        seats=seats,
        warnings=analysis.lineup.warnings if analysis else (),
        doubtful=bool(analysis and analysis.lineup.doubtful),
        alternative=_alternative(night, match) if analysis else None,
        win_chance=match.win_chance,
        analysis=analysis,
    ).seen_by(audience)


def _analyse(night: Night, seats: Sequence[SeatView]) -> Analysis:
    queue, players = night.problem(), []
    others = {player.id: player for player in (*queue.players, *queue.away)}
    teams: dict[int, list[Seat]] = {1: [], 2: []}
    for number, team in teams.items():
        for seat in _team(night, seats, number):
            assert seat.skill
            player = others.pop(seat.player.id, None) or engine_player(night.game, seat.player, seat.name)
            held = seat.team if seat.locked or player.lock_team else None
            sr, form = seat.skill.sr, seat.skill.form
            marks: dict[str, Any] = {"lock_team": held, "guessed": _guessed(night, seat)}
            players.append(replace(player, name=seat.name, sr={seat.role: sr}, form=form, **marks))
            team.append(Seat(player.id, seat.role, sr))
    problem = replace(queue, players=tuple(players), away=tuple(others.values()))
    return Analysis(problem, evaluate(problem, (tuple(teams[1]), tuple(teams[2]))))


def _team(night: Night, seats: Sequence[SeatView], number: int) -> list[SeatView]:
    order = {role: index for index, role in enumerate(night.game.role_names)}
    seated = (seat for seat in seats if seat.seated and seat.team == number)
    return sorted(seated, key=lambda s: (order.get(s.role, 0), -s.skill.sr if s.skill else 0, s.name))


def _guessed(night: Night, seat: SeatView) -> frozenset[str]:
    if not seat.skill or seat.skill.ranked or seat.player.is_bot:
        return frozenset()
    return frozenset([seat.role, *(() if seat.skill.rank_label == GUESSED else night.game.role_names)])


def _alternative(night: Night, match: MatchRow) -> AlternativeView | None:
    if (offer := on_offer(night, match)) is None:
        return None
    incoming, outgoing = (night.attendees[i].name for i in (offer.incoming, offer.outgoing))
    return AlternativeView(offer.role, offer.gap, incoming, outgoing, night.standing(offer.outgoing).wait > 0)


def _seat_views(rows: Sequence[SeatRow], players: Mapping[int, RosterPlayer]) -> tuple[SeatView, ...]:
    names = display_names(list(players.values()))
    return tuple(
        SeatView(
            player=players[row.player_id],
            name=names[row.player_id],
            team=row.team,
            role=row.role or "",
            seated=row.seated,
            credited=row.credited,
            locked=row.locked,
            passed_over=row.passed_over,
            moved_from=row.moved_from,
            vote=row.vote,
            skill=SeatSkill(
                rank_label=row.rank_label,
                ranked=row.declared is not None,
                streak_help=row.streak_help,
                sr=row.sr,
                form=row.form,
            ),
        )
        for row in rows
    )
