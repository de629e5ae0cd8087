"""What each player counts for in a seat."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from balancer import Problem
from balancer.game import Game
from balancer.ratings import Entrant, Ratings
from bot.config.lobby import Basis
from bot.db.tables.matches import MatchRow, SeatRow
from bot.guilds.scope import Tx
from bot.lobbies.night import Night
from bot.roster.lookup import players_by_id
from bot.roster.player import Profile
from bot.stats import ratings
from bot.stats.community import community_of, load_community
from bot.stats.replay import Entrants, ranks_by_role

# The labels of a player with no rank at all, and of one who has ranks in other roles only.
UNRANKED, GUESSED = "Unranked", "Guessed"


@dataclass(frozen=True, kw_only=True)
class Skill:
    """One player's skill, by role. It covers every role, since a host can seat anyone off-role."""

    labels: Mapping[str, str]
    # The declared rank as skill; None where there is none.
    declared: Mapping[str, float | None]
    # What a player without any rank counts for.
    community_mean: float = 0
    modifier: float
    streak_help: float = 0
    sr: Mapping[str, float]
    # Recent results, on the same scale as skill.
    form: float = 0
    # Tonight's favourite role, in a game that gives out roles.
    favourite: str | None = None

    @property
    def guessed(self) -> frozenset[str]:
        return frozenset(role for role, skill in self.declared.items() if skill is None)

    def entrant(self, game: Game, player_id: int) -> Entrant:
        return Entrant(player_id, ranks_by_role(game, self.declared), self.community_mean)


Skills = Mapping[int, Skill]


def declared_skill(
    game: Game, profile: Profile, fallback: float, modifier: float, streak_help: float = 0
) -> Skill:
    ranks = {role: game.rank_in(role, profile.ranks) for role in game.role_names}
    declared = {role: game.skill(rank[1]) if rank else None for role, rank in ranks.items()}
    missing = GUESSED if any(ranks.values()) else UNRANKED
    return Skill(
        labels={
            r: game.scales[rank[0].scale].describe(rank[1]) if rank else missing for r, rank in ranks.items()
        },
        declared=declared,
        community_mean=fallback,
        modifier=modifier,
        streak_help=streak_help,
        sr={
            role: (fallback if s is None else s) + modifier - streak_help
            for role, s in game.with_guesses(declared).items()
        },
    )


def mean_skill(game: Game, profiles: Iterable[Profile]) -> float:
    """What a player with no rank counts for: the mean of those who have one."""
    return community_of(game, ((profile.roles, profile.ranks) for profile in profiles)).mean


async def load_skills(tx: Tx, night: Night, basis: Basis, learned: Ratings | None = None) -> dict[int, Skill]:
    """The skill of everyone in the lobby, AFK or not."""
    game = night.game
    profiles = {i: attendee.player.profile(game) for i, attendee in night.attendees.items()}
    counted = {rank.key for role in game.role_names for rank in game.ranks_for(role)}
    ranked = all(counted & profile.ranks.keys() for profile in profiles.values())
    if ranked and basis != "performance" and "form" not in game.factors:
        # Nothing depends on the rest of the roster, so it needn't be read.
        community = community_of(game, ())
    else:
        community = await load_community(tx, game)
    learned, skills = learned or await ratings.load_ratings(tx, game), {}
    for i, attendee in night.attendees.items():
        profile = profiles[i]
        modifier = profile.modifier if attendee.modifier is None else attendee.modifier
        streak_help = game.help_after(night.standing(i).losses_in_a_row)
        skills[i] = declared_skill(game, profile, community.mean, modifier, streak_help)
    ids = list(skills)
    if basis == "performance":
        learned_skills = [tuple(community.at(own) for _ in game.roles) for own in learned.performance(ids)]
    else:
        learned_skills = [e.skill for e in learned.estimates([skills[i].entrant(game, i) for i in ids])]
    for i, own, form in zip(ids, learned_skills, learned.form(ids), strict=True):
        skill, favourite = skills[i], next(iter(night.attendees[i].roles), None) if game.seats else None
        shifted = (value + skill.modifier - skill.streak_help for value in own)
        sr = skill.sr if basis == "rank" else dict(zip(skill.sr, shifted, strict=True))
        skills[i] = replace(skill, sr=sr, form=community.at(form), favourite=favourite)
    return skills


def with_skills(problem: Problem, skills: Skills) -> Problem:
    return replace(
        problem,
        players=tuple(replace(p, sr=skills[p.id].sr, form=skills[p.id].form) for p in problem.players),
    )


async def revise_teams(
    tx: Tx, match: MatchRow, *, drop_in: bool = False, learned: Ratings | None = None
) -> None:
    """Start a new revision of the teams: older buttons go stale, and what was said of the teams lapses.

    A `drop_in` is someone joining or leaving a running match, which leaves buttons and votes standing.
    """
    seats = await tx.find(SeatRow, match_id=match.id)
    chance = await win_chance(tx, await tx.game(match.game_id), seats, learned)
    if not drop_in:
        for seat in await tx.objects(SeatRow, id=tuple(seat.id for seat in seats if seat.vote is not None)):
            seat.vote = None
        match.revision += 1
    match.optimal, match.worse_by, match.win_chance = False, None, chance


async def win_chance(tx: Tx, game: Game, seats: list[SeatRow], learned: Ratings | None) -> float | None:
    """From the learned ratings, whatever the teams were balanced on, and without the losing-streak help."""
    players = await players_by_id(tx, (seat.player_id for seat in seats))
    teams = Entrants(game).playing(seats, {i for i, player in players.items() if player.is_bot})
    if not all(teams):
        return None
    learned = learned or await ratings.load_ratings_if_quick(tx, game)
    return learned.win_chance(teams) if learned else None
