"""What each player counts for in a seat."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from statistics import fmean

from sqlalchemy import select, update

from balancer import Problem
from balancer.game import Game
from bot.db.tables.matches import MatchRow, SeatRow
from bot.db.tables.ratings import CheckpointRow
from bot.db.tables.roster import PlayerRow
from bot.guilds.scope import Tx
from bot.lobbies.night import Night
from bot.lobbies.options import Basis
from bot.roster.player import Profile

UNRANKED = "Unranked"


@dataclass(frozen=True, kw_only=True)
class Skill:
    """One player's skill, by role. It covers every role, since a host can seat anyone off-role."""

    labels: Mapping[str, str]
    # The declared rank as skill; None where there is none.
    declared: Mapping[str, float | None]
    # What a role without a rank counts for.
    community_mean: float | None = None
    modifier: float
    streak_help: float = 0
    sr: Mapping[str, float]
    form: float = 0


Skills = Mapping[int, Skill]


def declared_skill(
    game: Game, profile: Profile, fallback: float, modifier: float, streak_help: float = 0
) -> Skill:
    ranks = {role: game.rank_in(role, profile.ranks) for role in game.role_names}
    declared = {role: game.skill(rank[1]) if rank else None for role, rank in ranks.items()}
    return Skill(
        labels={
            r: game.scales[rank[0].scale].describe(rank[1]) if rank else UNRANKED for r, rank in ranks.items()
        },
        declared=declared,
        community_mean=fallback,
        modifier=modifier,
        streak_help=streak_help,
        sr={role: (fallback if s is None else s) + modifier - streak_help for role, s in declared.items()},
    )


def mean_skill(game: Game, profiles: Iterable[Profile]) -> float:
    """What a player with no rank counts for: the mean of those who have one."""
    means = []
    for profile in profiles:
        ranks = [game.rank_in(role, profile.ranks) for role in profile.roles_in(game) or game.role_names]
        if known := [game.skill(rank[1]) for rank in ranks if rank]:
            means.append(fmean(known))
    return fmean(means) if means else game.skill(game.default_rank)


async def load_skills(tx: Tx, night: Night, basis: Basis) -> dict[int, Skill]:
    """The skill of everyone in the lobby, AFK or not."""
    game = night.game
    profiles = {i: attendee.player.profile(game) for i, attendee in night.attendees.items()}
    fallback = game.skill(game.default_rank)
    if any(not game.rank_in(role, p.ranks) for p in profiles.values() for role in game.role_names):
        stored = await tx.all(
            select(PlayerRow.profiles).where(
                PlayerRow.guild_id == tx.guild_id, PlayerRow.name_key.is_not(None)
            )
        )
        fallback = mean_skill(game, (Profile.model_validate(p.get(game.family, {})) for p in stored))
    skills = {}
    for i, attendee in night.attendees.items():
        modifier = profiles[i].modifier if attendee.modifier is None else attendee.modifier
        streak_help = game.help_after(night.standing(i).losses_in_a_row)
        skills[i] = declared_skill(game, profiles[i], fallback, modifier, streak_help)
    return skills


def with_skills(problem: Problem, skills: Skills) -> Problem:
    return replace(
        problem,
        players=tuple(replace(p, sr=skills[p.id].sr, form=skills[p.id].form) for p in problem.players),
    )


async def teams_changed(tx: Tx, match: MatchRow, seats: Iterable[SeatRow]) -> None:
    """Call after any change of seats: older buttons go stale, and what was said of the teams lapses."""
    match.revision += 1
    match.optimal, match.worse_by = False, None
    for seat in seats:
        seat.vote = None


async def history_changed(tx: Tx) -> None:
    """Call after rewriting finished matches or their seats. The ratings are then learned afresh."""
    await tx.session.execute(
        update(CheckpointRow)
        .where(CheckpointRow.guild_id == tx.guild_id)
        .values(stale=True, version=CheckpointRow.version + 1)
    )
