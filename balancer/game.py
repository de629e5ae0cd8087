"""A game, as its data file describes it. No code asks which game it is in."""

from collections.abc import Mapping
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from balancer.ranks import Scale, Section
from balancer.text import squash

Key = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]{0,31}$")]
Name = Annotated[str, Field(min_length=1, max_length=40)]
FactorName = Literal[
    "role_matchup",
    "team_gap",
    "total_gap",
    "one_tricks",
    "flyer_hitscan",
    "wishes",
    "spread",
    "role_preference",
    "repeat_teammates",
    "positions",
    "form",
]
WeightSet = Literal["default", "classic"]


class Role(Section):
    name: str = Field(min_length=1, max_length=20)
    emoji: str = Field(default="", max_length=8)
    aliases: tuple[str, ...] = ()


class RankField(Section):
    """One rank that a player can have. Its key is its CSV column and its label its sheet column."""

    key: Key
    label: Name
    scale: str
    role: str | None = None


class Weight(Section):
    """A factor costs weight × x / (x + k), or weight × x where it has no k."""

    weight: float = Field(ge=0, le=1e6)
    k: float | None = Field(default=None, gt=0)
    classic: bool = True


class Turnout(Section):
    fewest: int = Field(default=2, ge=2)
    most: int = Field(default=64, ge=2, le=64)
    minimums: dict[str, Annotated[int, Field(ge=0)]] = {}


class Curve(Section):
    """Skill = factor × rank ** exponent + bonus."""

    exponent: float = Field(default=1, gt=0, le=3)
    factor: float = Field(default=1, gt=0)
    bonus: float = 0


class Live(Section):
    """Settings for matches that players join and leave while they run."""

    watch: bool = False
    head_margin: int = Field(default=1, ge=1)
    check_seconds: int = Field(default=30, ge=10)
    warn_seconds: int = Field(default=30, ge=10)
    bot_skill: float | None = None


class Game(Section):
    id: Key
    name: Name
    # Games of one family share each player's roles, ranks and heroes.
    family: Key
    handle: Name = "Name"
    unit: Name = "rating"
    decimals: int = Field(default=0, ge=0, le=2)

    roles: tuple[Role, ...] = Field(default=(Role(name="Player"),), min_length=1, max_length=8)
    seats: dict[str, Annotated[int, Field(ge=1, le=12)]] = {}
    everyone_plays: Turnout | None = None
    live: Live = Live()

    scales: dict[str, Scale]
    ranks: tuple[RankField, ...] = Field(min_length=1, max_length=20)
    rank_order: tuple[str, ...] = ()
    curve: Curve = Curve()
    default_rank: float
    typical_spread: float = Field(gt=0)
    modifier_limit: float = Field(ge=0)
    streak_help: tuple[float, ...] = Field(default=(0,), min_length=1)
    warning_gap: float = Field(ge=0)

    heroes: dict[str, tuple[Name, ...]] = {}
    hero_aliases: dict[str, str] = {}
    allowed_heroes: tuple[str, ...] | None = None
    flyers: tuple[str, ...] = ()
    hitscans: tuple[str, ...] = ()
    maps: dict[Name, tuple[Name, ...]] = {}

    factors: dict[FactorName, Weight]

    @model_validator(mode="after")
    def _check_references(self) -> Self:
        if bool(self.seats) == bool(self.everyone_plays):
            raise ValueError("seats: give either seats or everyone_plays")
        if self.seats and set(self.seats) != set(self.role_names):
            raise ValueError(
                f"seats: give a number for each role, and no other: {', '.join(self.role_names)}"
            )
        references = {
            "everyone_plays.minimums": (self.minimums, self.role_names),
            "heroes": (self.heroes, self.role_names),
            "ranks.role": ([rank.role for rank in self.ranks if rank.role], self.role_names),
            "ranks.scale": ([rank.scale for rank in self.ranks], tuple(self.scales)),
            "rank_order": (self.rank_order, tuple(rank.key for rank in self.ranks)),
        }
        for key, (used, known) in references.items():
            for name in used:
                if name not in known:
                    raise ValueError(f'{key}: "{name}" is not one of {", ".join(known)}')
        return self

    @property
    def role_names(self) -> tuple[str, ...]:
        return tuple(role.name for role in self.roles)

    @property
    def has_roles(self) -> bool:
        return len(self.roles) > 1

    @property
    def minimums(self) -> Mapping[str, int]:
        return self.everyone_plays.minimums if self.everyone_plays else {}

    @property
    def players_needed(self) -> int:
        return self.everyone_plays.fewest if self.everyone_plays else 2 * sum(self.seats.values())

    def find_role(self, text: str) -> str | None:
        wanted = squash(text)
        return next((r.name for r in self.roles if wanted in map(squash, (r.name, *r.aliases))), None)

    def heroes_for(self, role: str) -> tuple[str, ...]:
        """The role's heroes that this game allows."""
        allowed = self.allowed_heroes
        return tuple(hero for hero in self.heroes.get(role, ()) if allowed is None or hero in allowed)

    def ranks_for(self, role: str) -> list[RankField]:
        """The ranks that can stand for a role, the one that counts first."""
        by_key = {rank.key: rank for rank in self.ranks}
        return [by_key[key] for key in self.rank_order or by_key if by_key[key].role in (role, None)]

    def rank_in(self, role: str, ranks: Mapping[str, float]) -> tuple[RankField, float] | None:
        return next(((rank, ranks[rank.key]) for rank in self.ranks_for(role) if rank.key in ranks), None)

    def skill(self, rank: float) -> float:
        curved = rank if self.curve.exponent == 1 else max(rank, 0) ** self.curve.exponent
        return float(self.curve.factor * curved + self.curve.bonus)

    def help_after(self, losses_in_a_row: int) -> float:
        return self.streak_help[min(losses_in_a_row, len(self.streak_help) - 1)]

    def weights(self, which: WeightSet = "default") -> dict[FactorName, Weight]:
        return {name: w for name, w in self.factors.items() if which == "default" or w.classic}

    def number(self, value: float) -> str:
        """A skill or a gap, to the precision that this game's players use."""
        return f"{value:,.{self.decimals}f}"
