"""What is wrong with a line-up, in words. This runs for every answer, so it stays in plain Python."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from statistics import fmean

from balancer.game import FactorName, Game
from balancer.problem import Caution, Player, Problem, Seat, Teams
from balancer.seating import playable_roles
from balancer.text import counted, listing

Team = tuple[Seat, ...]


def cautions(
    problem: Problem, teams: Teams, gap: float, measured: Collection[FactorName]
) -> Iterator[Caution]:
    """`gap` is how far Team 1 is ahead, and `measured` names the factors that found something."""
    game = problem.game
    players = {player.id: player for player in problem.players}
    if abs(gap) > game.warning_gap:
        cause = _cause(problem, players, teams, gap) if all(teams) else None
        text = f"The teams are {_amount(game, abs(gap))} apart{f': {cause}' if cause else ''}."
        yield Caution(text, reveals_skill=True)
    yield from map(Caution, broken_wishes(problem, teams))
    off_role = [s for team in teams for s in team if s.role not in players[s.player_id].roles]
    if off_role:
        yield Caution(f"Off-role: {listing(f'{players[s.player_id].name} ({s.role})' for s in off_role)}.")
    if game.everyone_plays:
        yield from map(Caution, _unfilled_positions(game.everyone_plays.minimums, teams))
    if "one_tricks" in measured:
        yield from map(Caution, _shared_one_tricks(game, players, teams))
    if "flyer_hitscan" in measured:
        yield from map(Caution, _unanswered_flyers(game, players, teams))


def broken_wishes(problem: Problem, teams: Teams) -> Iterator[str]:
    if not problem.together and not problem.apart:
        return
    names = {player.id: player.name for player in problem.players}
    side = {seat.player_id: number for number, team in enumerate(teams) for seat in team}
    for pairs, wanted, word in ((problem.together, True, "together"), (problem.apart, False, "apart")):
        for a, b in pairs:
            if a in side and b in side and (side[a] == side[b]) != wanted:
                yield f"{names[a]} and {names[b]} couldn't be kept {word}."


def late_choices(problem: Problem, teams: Teams) -> Iterator[str]:
    """Who plays a role that they are willing to, but like less than two others."""
    players = {player.id: player for player in problem.players}
    for seat in (*teams[0], *teams[1]):
        player = players[seat.player_id]
        if seat.role in player.roles[2:]:
            yield f"{player.name} plays {seat.role}, and prefers {listing(player.roles[:2], last='or')}."


def _cause(problem: Problem, players: Mapping[int, Player], teams: Teams, gap: float) -> str | None:
    """The first thing found that accounts for at least half of the gap."""
    game = problem.game
    ahead = 1 if gap > 0 else 2
    strong, weak = teams if gap > 0 else teams[::-1]
    # Half the gap, as a sum of players' skill.
    half = abs(gap) / 2 * (1 if game.everyone_plays else len(strong))
    mean = fmean(seat.sr for seat in (*strong, *weak))
    extra = len(strong) - len(weak)
    if game.everyone_plays and extra * mean >= half and extra > 0:
        return f"Team {ahead} has {counted(extra, 'more player')}"
    locked = [
        (players[seat.player_id].name, sign * (seat.sr - mean))
        for sign, team in ((1, strong), (-1, weak))
        for seat in team
        if players[seat.player_id].lock_team
    ]
    if len(locked) > 1 and sum(lead for _, lead in locked) >= half:
        return f"locks hold {listing((name for name, _ in locked), most=4)} in place"
    role, lead = _widest_role(game, strong, weak)
    duel = lead >= half and game.seats[role] == 1
    if duel and sum(role in playable_roles(game, p) for p in (*problem.players, *problem.away)) == 2:
        return f"the only two {_plural(role)} are {_amount(game, lead)} apart"
    if outlier := _outlier(game, players, strong, weak, half):
        return outlier
    if duel:
        return f"the two {_plural(role)} are {_amount(game, lead)} apart"
    if lead >= half:
        return f"Team {ahead}'s {_plural(role)} average {_amount(game, lead / game.seats[role])} more"
    return None


def _widest_role(game: Game, strong: Team, weak: Team) -> tuple[str, float]:
    """The role in which the stronger team's total is furthest ahead, and by how much."""
    leads = dict.fromkeys(game.seats if game.has_roles else (), 0.0)
    for sign, team in ((1, strong), (-1, weak)):
        for seat in team:
            if seat.role in leads:
                leads[seat.role] += sign * seat.sr
    return max(leads.items(), key=lambda item: item[1], default=("", 0.0))


def _outlier(game: Game, players: Mapping[int, Player], strong: Team, weak: Team, half: float) -> str | None:
    seats = sorted((*strong, *weak), key=lambda seat: seat.sr)
    ends = ((seats[-1], seats[-2], strong, "above"), (seats[0], seats[1], weak, "below"))
    for seat, nearest, team, word in ends:
        if seat in team and (distance := abs(seat.sr - nearest.sr)) >= half:
            return f"{players[seat.player_id].name} is {_amount(game, distance)} {word} everyone else"
    return None


def _unfilled_positions(minimums: Mapping[str, int], teams: Teams) -> Iterator[str]:
    for role in (role for role, least in minimums.items() if least):
        lacking = [n for n, team in enumerate(teams, 1) if all(seat.role != role for seat in team)]
        if lacking:
            yield f"{'Both teams have' if lacking[1:] else f'Team {lacking[0]} has'} no {_plural(role)}."


def _shared_one_tricks(game: Game, players: Mapping[int, Player], teams: Teams) -> Iterator[str]:
    for number, team in enumerate(teams, 1):
        names = defaultdict(list)
        for seat in team:
            player = players[seat.player_id]
            if (hero := player.one_tricks.get(seat.role)) and hero in game.heroes_for(seat.role):
                names[hero].append(player.name)
        for hero, sharing in names.items():
            if len(sharing) > 1:
                yield f"{listing(sharing)} one-trick {hero} on Team {number}."


def _unanswered_flyers(game: Game, players: Mapping[int, Player], teams: Teams) -> Iterator[str]:
    def playing(team: Team, kind: tuple[str, ...]) -> list[str]:
        return [
            f"{players[seat.player_id].name}'s {hero}"
            for seat in team
            for hero in kind
            if hero in players[seat.player_id].heroes and hero in game.heroes_for(seat.role)
        ]

    for number, own, other in ((1, *teams), (2, *teams[::-1])):
        if (flyers := playing(other, game.flyers)) and not playing(own, game.hitscans):
            yield f"Team {number} has no hitscan against {listing(flyers, most=4)}."


def _amount(game: Game, skill: float) -> str:
    return f"{game.number(skill)} {game.unit}"


def _plural(role: str) -> str:
    """A name in capitals, or with an ending of its own, isn't bent."""
    regular = role.isascii() and role.istitle() and not role.endswith(("s", "x", "y", "h"))
    return f"{role.lower()}s" if regular else f"{role} players"
