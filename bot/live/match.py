"""An open match with everything that changing it needs, and the few changes that a seat can undergo."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import cast

from balancer import Player, Problem
from balancer.problem import Teams
from balancer.unstack import Margin, Tilt
from bot.config.lobby import Basis
from bot.db.tables.live import LiveMatchRow, LivePlayerRow
from bot.db.tables.matches import MatchRow, SeatRow
from bot.errors import UserError
from bot.guilds.scope import Guild, Tx
from bot.lobbies import seating
from bot.lobbies.night import Night, engine_player, night_of
from bot.lobbies.skills import Skills, load_skills, revise_teams, with_skills
from bot.matches.score import names_of
from bot.matches.state import Status
from bot.matches.store import MatchRef, require_match, seats_of, teams_in
from bot.roster.player import RosterPlayer, display_names
from bot.tournaments.state import sides_in

# The bot can't see the game. Unless told otherwise, play begins this long after the teams were made.
WARM_UP = timedelta(minutes=5)


@dataclass(frozen=True)
class Person:
    id: int
    name: str
    discord_id: int | None


@dataclass(frozen=True)
class Placed:
    person: Person
    team: int
    role: str
    team_name: str


@dataclass
class LiveMatch:
    tx: Tx
    row: MatchRow
    night: Night
    skills: Skills
    state: LiveMatchRow | None
    # These three are by player id.
    seats: dict[int, SeatRow]
    marks: dict[int, LivePlayerRow]
    people: dict[int, Person]
    # In a tournament: each player's own side, or 0 where another team still needs them.
    sides: dict[int, int]

    @classmethod
    async def load(cls, tx: Tx, match_id: int) -> "LiveMatch":
        row = await require_match(tx, match_id, Status.READY)
        night = await night_of(tx, row)
        seats = {seat.player_id: seat for seat in await seats_of(tx, row)}
        marks = await tx.all(tx.select(LivePlayerRow, LivePlayerRow.match_id == row.id))
        players = {i: RosterPlayer.from_row(seat.player) for i, seat in seats.items()}
        players |= {i: attendee.player for i, attendee in night.attendees.items()}
        names = display_names(list(players.values()))
        return cls(
            tx,
            row,
            night,
            await load_skills(tx, night, cast(Basis, row.basis)),
            await state_of(tx, row.id),
            seats,
            {mark.player_id: mark for mark in marks},
            {i: Person(i, names[i], player.discord_id) for i, player in players.items()},
            await sides_in(tx, row),
        )

    @property
    def ref(self) -> MatchRef:
        return MatchRef.of(self.row)

    @property
    def seated(self) -> list[SeatRow]:
        return [seat for seat in self.seats.values() if seat.seated]

    @property
    def teams(self) -> Teams:
        return teams_in(self.seated)

    @property
    def bots(self) -> frozenset[int]:
        return frozenset(seat.player_id for seat in self.seated if seat.player.is_bot)

    @property
    def tilt(self) -> Tilt:
        return Tilt.of(self.night.game, self.teams, self.bots)

    @property
    def margin(self) -> Margin:
        game, options = self.night.game, self.night.options
        skill = game.warning_gap if options.watch_margin is None else options.watch_margin
        # A gap that shows as zero is no gap.
        return Margin(max(skill, 0.5 / 10**game.decimals), options.watch_head_margin or game.live.head_margin)

    @property
    def watched(self) -> bool:
        return self.night.options.watches(self.night.game) and not (
            self.row.in_tournament or self.row.reopened
        )

    @property
    def warned(self) -> set[int]:
        return {player_id for player_id, mark in self.marks.items() if mark.warned}

    @property
    def play_began(self) -> bool:
        return _has_begun(self.tx, self.row, self.state)

    @property
    def absent(self) -> list[SeatRow]:
        """Seated players who have left the lobby or gone AFK, other than since the match ended."""
        seated = [] if self.row.reopened else self.seated
        return [s for s in seated if not s.player.is_bot and not self.is_here(s.player_id)]

    def is_here(self, player_id: int) -> bool:
        attendee = self.night.attendees.get(player_id)
        return attendee is not None and attendee.available

    def is_seated(self, player_id: int) -> bool:
        return player_id in self.seats and self.seats[player_id].seated

    def is_spectating(self, player_id: int) -> bool:
        return player_id in self.marks and self.marks[player_id].spectating

    def barred_from(self, player_id: int) -> int | None:
        return self.seats[player_id].moved_from if player_id in self.seats else None

    def placed(self, seat: SeatRow) -> Placed:
        assert seat.team and seat.role
        return Placed(self.people[seat.player_id], seat.team, seat.role, names_of(self.row)[seat.team - 1])

    def problem(self) -> Problem:
        """Everyone available or seated. The seated count for what they were seated on."""
        game, problem = self.night.game, with_skills(self.night.problem(), self.skills)
        players: dict[int, Player] = {player.id: player for player in problem.players}
        for seat in self.seated:
            player = players.get(seat.player_id) or engine_player(
                game, RosterPlayer.from_row(seat.player), seat.player.name
            )
            players[player.id] = replace(player, sr={**player.sr, seat.role or "": seat.sr}, form=seat.form)
        return replace(problem, players=tuple(players.values()), away=())

    def mark(self, player_id: int) -> LivePlayerRow:
        if player_id not in self.marks:
            self.marks[player_id] = self.tx.add(LivePlayerRow(match_id=self.row.id, player_id=player_id))
        return self.marks[player_id]

    async def sit(self, player_id: int, team: int, role: str) -> SeatRow:
        """Seat a player, or reseat them. They have one row however often they come and go."""
        if self.barred_from(player_id) == team:
            raise UserError(
                f"{self.people[player_id].name} was moved from Team {team} to even this match, and can't "
                "go back. Choose someone else."
            )
        if player_id not in self.seats:
            self.seats[player_id] = await seating.add_seat(self.tx, self.row, player_id)
        seat = self.seats[player_id]
        credited = seat.credited or not seat.seated
        if not seat.seated:
            mark = self.mark(player_id)
            mark.joined_at, mark.spectating = self.tx.now, False
        seating.sit(seat, team, role, self.skills[player_id])
        seat.credited = credited
        return seat

    def unseat(self, seat: SeatRow, *, credited: bool) -> None:
        if self.is_here(seat.player_id) and not credited and not self.play_began:
            # They sit this match out like the rest of the bench.
            seating.bench(seat)
        else:
            seat.seated = seat.reserved = seat.locked = False
            seat.credited = credited


async def state_of(tx: Tx, match_id: int) -> LiveMatchRow | None:
    return await tx.first(tx.select(LiveMatchRow, LiveMatchRow.match_id == match_id))


def _has_begun(tx: Tx, match: MatchRow, state: LiveMatchRow | None) -> bool:
    if match.kick_off_at:
        return tx.now >= match.kick_off_at
    teams_at = state.teams_at if state else None if match.drafted else match.created_at
    return teams_at is not None and tx.now >= teams_at + WARM_UP


async def in_play(guild: Guild, match_id: int) -> bool:
    async with guild.read() as tx:
        match = await require_match(tx, match_id)
        return match.status == Status.READY and _has_begun(tx, match, await state_of(tx, match.id))


@asynccontextmanager
async def reading(guild: Guild, match_id: int) -> AsyncIterator[LiveMatch]:
    async with guild.read() as tx:
        yield await LiveMatch.load(tx, match_id)


@asynccontextmanager
async def changing(guild: Guild, match_id: int, *, drop_in: bool = False) -> AsyncIterator[LiveMatch]:
    async with guild.write() as tx:
        live = await LiveMatch.load(tx, match_id)
        yield live
        await save(live, drop_in=drop_in)


async def save(live: LiveMatch, *, drop_in: bool = False) -> None:
    await revise_teams(live.tx, live.row, drop_in=drop_in)
