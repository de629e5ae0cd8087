"""A snapshot of one lobby: who is there, and where each of them stands in the rotation."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Any

from balancer import Player, Problem
from balancer.game import Game
from balancer.problem import Pair
from balancer.rotation import Round, Standing, groups_never_meet, standings, turn_levels
from balancer.shortage import Outlook, outlook
from balancer.split import as_one, games_in
from balancer.ties import break_ties
from bot.config.guild import GuildConfig
from bot.config.lobby import LobbyOptions, VoiceChannels
from bot.db.tables.lobbies import EntryRow, LobbyRow, WishRow
from bot.db.tables.matches import MatchRow, SeatRow
from bot.guilds.scope import Guild, Tx
from bot.lobbies.store import in_queue_order, require_lobby
from bot.matches.log import Played, tonight
from bot.matches.state import OPEN, Status
from bot.roster.lookup import players_by_id
from bot.roster.player import RosterPlayer, display_names


@dataclass(frozen=True, kw_only=True)
class Attendee:
    player: RosterPlayer
    name: str
    # Tonight's roles, favourite first, with any that they volunteered for last.
    roles: tuple[str, ...]
    ticket: int
    afk: bool
    afk_until: datetime | None
    # In another lobby's open match or, in `Night.around`, in any other open match.
    elsewhere: bool
    must_play: bool
    lock_team: int | None
    lock_role: str | None
    modifier: float | None
    volunteer_role: str | None
    ready: bool | None

    @property
    def available(self) -> bool:
        return not self.afk and not self.elsewhere


@dataclass(frozen=True)
class OpenMatch:
    id: int
    number: int
    status: Status
    playing: frozenset[int]
    # Those who will have a sit-out for it.
    benched: frozenset[int]
    # Substitutes who get no result, and so keep their turn.
    uncredited: frozenset[int]
    voice_pair: int
    in_tournament: bool


@dataclass(frozen=True, kw_only=True)
class Night:
    lobby_id: int
    night_id: int
    channel_id: int
    closed: bool
    config: GuildConfig
    game: Game
    options: LobbyOptions
    ready_until: datetime | None
    # By player id, in order of arrival.
    attendees: Mapping[int, Attendee]
    together: tuple[Pair, ...]
    apart: tuple[Pair, ...]
    history: tuple[Played, ...]
    streaks_after: int
    # The open ones, oldest first.
    matches: tuple[OpenMatch, ...]
    # Those that `around` and `free` have set aside.
    others: tuple[OpenMatch, ...] = ()
    # The id of the open match that holds each player, in whichever lobby.
    reserved: Mapping[int, int]
    # Which pair of voice channels is meant. Matches that are open together each have their own.
    voice_pair: int = 0

    def is_last_result_of_its_players(self, number: int) -> bool:
        """Whether none of this result's players has played or sat out a match in this lobby since."""
        since: set[int] = set()
        for played in reversed(self.own_history):
            if played.number == number:
                return since.isdisjoint(played.outcomes)
            since |= {*played.outcomes, *played.benched}
        return False

    def has_moved_on(self, player_ids: Iterable[int]) -> bool:
        """Whether any of these players is in an open match here, or could be drafted into one."""
        ids = set(player_ids)
        return any(match.status is Status.DRAFTING or match.playing & ids for match in self.matches)

    @property
    def room(self) -> int:
        """How many more matches may start. A draft or a tournament has the whole lobby to itself."""
        running = (*self.matches, *self.others)
        if any(match.status is Status.DRAFTING or match.in_tournament for match in running):
            return 0
        return max(self.options.most_matches(self.game) - len(running), 0)

    def around(self, match: MatchRow) -> "Night":
        """The lobby as one of its matches sees it: the players of the other open matches aren't available."""
        night = self._without_others(match.id) if match.status in OPEN else self
        return replace(night, voice_pair=match.voice_pair) if match.voice_pair else night

    @cached_property
    def free(self) -> "Night":
        """The lobby as a further match would see it."""
        return self._without_others(None)

    def _without_others(self, match_id: int | None) -> "Night":
        own = tuple(match for match in self.matches if match.id == match_id)
        if own == self.matches:
            return self
        attendees = {
            i: replace(attendee, elsewhere=self.reserved.get(i, match_id) != match_id)
            for i, attendee in self.attendees.items()
        }
        others = tuple(match for match in self.matches if match.id != match_id)
        return replace(self, attendees=attendees, matches=own, others=others)

    @cached_property
    def standings(self) -> dict[int, Standing]:
        return standings(played.round(self.streaks_after) for played in self.history)

    def standing(self, player_id: int) -> Standing:
        return self.standings.get(player_id, Standing())

    @property
    def voice(self) -> VoiceChannels | None:
        """A lobby split from another needs channels of its own, or the two matches would share them."""
        first = self.options.voice or (self.config.voice if self.night_id == self.lobby_id else None)
        if not self.voice_pair:
            return first
        pair = self.options.more_voice.get(self.voice_pair)
        return pair and pair.model_copy(update={"lobby": first and first.lobby})

    @property
    def own_history(self) -> list[Played]:
        return [played for played in self.history if played.lobby_id == self.lobby_id]

    def problem(self) -> Problem:
        """The hard rules and wishes for the available players. `matches.skills` adds their skill."""
        return self._present_problem

    @cached_property
    def _present_problem(self) -> Problem:
        return self._problem(self.standings, len(self.history))

    def _problem(self, table: Mapping[int, Standing], played: int) -> Problem:
        options = self.options
        tickets = {i: a.ticket if options.first_come else 0 for i, a in self.attendees.items() if a.available}
        levels = turn_levels(self.game, tickets, table, options.rotation)
        players = {
            i: self._player(attendee, levels.get(i, 0), table.get(i, Standing()))
            for i, attendee in self.attendees.items()
        }
        problem = Problem(
            game=self.game,
            players=tuple(players[i] for i, attendee in self.attendees.items() if attendee.available),
            weights=options.weights,
            together=self.together,
            apart=self.apart,
            last_teams=self.own_history[-1].teams if self.own_history else (),
            away=tuple(players[i] for i, attendee in self.attendees.items() if attendee.afk),
        )
        seed = f"{self.night_id} {played}"
        return break_ties(problem, table, seed, by_lot=options.rotation == "mixed")

    @cached_property
    def next_problem(self) -> Problem:
        """As `problem`, once the open matches have been played."""
        ready = [match for match in self.matches if match.status is Status.READY]
        if not ready:
            return self.problem()
        playing = frozenset(i for match in ready for i in match.playing - match.uncredited)
        benched = frozenset(i for match in ready for i in match.benched | match.uncredited) - playing
        waiting = frozenset(i for i, a in self.attendees.items() if not a.afk) & benched
        rounds = [played.round(self.streaks_after) for played in self.history]
        return self._problem(standings([*rounds, Round(playing, waiting)]), len(rounds) + len(ready))

    @cached_property
    def outlook(self) -> Outlook:
        return outlook(as_one(self.next_problem, self.next_games))

    @cached_property
    def next_games(self) -> int:
        """How many matches would start together next."""
        return games_in(self.next_problem, self.options.most_matches(self.game) - len(self.others))

    @property
    def should_mix(self) -> bool:
        """Whether a strict rotation would keep the same groups apart all night."""
        strict = self.options.rotation == "strict"
        return strict and self.next_games == 1 and groups_never_meet(self.next_problem)

    def _player(self, attendee: Attendee, level: int, standing: Standing) -> Player:
        return engine_player(
            self.game,
            attendee.player,
            attendee.name,
            roles=attendee.roles,
            level=level,
            fills_in_a_row=standing.fills_in_a_row,
            must_play=attendee.must_play,
            lock_team=attendee.lock_team,
            lock_role=attendee.lock_role,
        )


def engine_player(
    game: Game, player: RosterPlayer, name: str, roles: tuple[str, ...] | None = None, **marks: Any
) -> Player:
    profile = player.profile(game)
    return Player(
        id=player.id,
        name=name,
        roles=profile.roles_in(game) if roles is None else roles,
        sr={},
        heroes=frozenset({*profile.heroes, *profile.one_tricks.values()}),
        one_tricks=profile.one_tricks,
        **marks,
    )


async def read_night(guild: Guild, lobby_id: int) -> Night:
    async with guild.read() as tx:
        return await load_night(tx, await require_lobby(tx, lobby_id))


async def load_night(tx: Tx, lobby: LobbyRow) -> Night:
    return await tx.derived((Night, lobby.id), lambda: _load_night(tx, lobby))


async def night_of(tx: Tx, match: MatchRow) -> Night:
    return (await load_night(tx, await tx.one(LobbyRow, match.lobby_id))).around(match)


async def _load_night(tx: Tx, lobby: LobbyRow) -> Night:
    game = await tx.game(lobby.game_id)
    entries = in_queue_order(await tx.find(EntryRow, lobby_id=lobby.id))
    wishes = await tx.find(WishRow, lobby_id=lobby.id)
    matches, reserved = await _open_matches(tx, lobby)
    here = {None, *(match.id for match in matches)}
    players = await players_by_id(tx, (entry.player_id for entry in entries))
    names = display_names(list(players.values()))
    attendees = {}
    for entry in entries:
        player = players[entry.player_id]
        own = player.profile(game).roles_in(game, instead=entry.roles)
        volunteered = [role for role in game.role_names if role == entry.volunteer_role and role not in own]
        attendees[player.id] = Attendee(
            player=player,
            name=names[player.id],
            roles=(*own, *volunteered),
            ticket=entry.ticket,
            afk=entry.afk,
            afk_until=entry.afk_until,
            elsewhere=reserved.get(player.id) not in here,
            must_play=entry.must_play,
            lock_team=entry.lock_team,
            lock_role=entry.lock_role if entry.lock_role in game.role_names else None,
            modifier=entry.modifier,
            volunteer_role=entry.volunteer_role,
            ready=entry.ready,
        )
    return Night(
        lobby_id=lobby.id,
        night_id=lobby.night_id,
        channel_id=lobby.channel_id,
        closed=lobby.closed_at is not None,
        config=await tx.config(),
        game=game,
        options=lobby.options,
        ready_until=lobby.ready_until,
        attendees=attendees,
        together=tuple((wish.first_id, wish.second_id) for wish in wishes if wish.together),
        apart=tuple((wish.first_id, wish.second_id) for wish in wishes if not wish.together),
        history=await tonight(tx, lobby.night_id),
        streaks_after=lobby.streaks_after,
        matches=matches,
        reserved=reserved,
    )


async def _open_matches(tx: Tx, lobby: LobbyRow) -> tuple[tuple[OpenMatch, ...], dict[int, int]]:
    """This lobby's open matches, and the match that holds each player of the guild who is in one."""
    matches, reserved = [], dict[int, int]()
    for match in await tx.find(MatchRow, status=OPEN):
        seats = await tx.find(SeatRow, match_id=match.id)
        reserved |= {seat.player_id: match.id for seat in seats if seat.reserved}
        if match.lobby_id == lobby.id:
            playing = frozenset(seat.player_id for seat in seats if seat.seated)
            benched = frozenset(seat.player_id for seat in seats if seat.team is None and seat.credited)
            uncredited = frozenset(seat.player_id for seat in seats if seat.seated and not seat.credited)
            status, named = Status(match.status), bool(match.team_one_name)
            matches.append(
                OpenMatch(
                    match.id, match.number, status, playing, benched, uncredited, match.voice_pair, named
                )
            )
    return tuple(matches), reserved
