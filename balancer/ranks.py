"""Rank scales: reading and writing "Gold 2", "gm3" or a plain number."""

import re
import unicodedata
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from balancer.errors import BalancerError
from balancer.numbers import read_number, write_number
from balancer.text import listing, squash

_UNIT = re.compile(r"(?<![a-z])(sr|mmr|elo|rank|rating|level|lvl|points|pts)(?![a-z])[.:]?|[~≈]")
# An aside such as "(peak Gold 1)", but not a division in brackets.
_REMARK = re.compile(r"(?<=\S)\s*\((?!(div\w*\W*)?(\d|[iv]+)\))[^()]*\)$")
_DIVISION = re.compile(r"(?:div|division|tier)?(\d{1,4}|[ivx]{1,4})")
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")


class Section(BaseModel):
    """A part of a game file. An unknown key is refused, as it is usually a misspelling."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Tier(Section):
    """A named band whose divisions count down to 1, the highest."""

    name: str = Field(min_length=1, max_length=24)
    start: float
    step: float = Field(default=100, gt=0)
    divisions: int = Field(default=5, ge=1, le=10)
    aliases: tuple[str, ...] = ()

    def value(self, division: int) -> float:
        return self.start + (self.divisions - division) * self.step

    def label(self, division: int) -> str:
        return self.name if self.divisions == 1 else f"{self.name} {division}"

    def division_in(self, term: str) -> int | None:
        """The division that squashed text names, if it names this tier. It may be one that doesn't exist."""
        middle = (self.divisions + 1) // 2
        for name in map(squash, (self.name, *self.aliases)):
            worded = {name: middle, f"mid{name}": middle, f"low{name}": self.divisions, f"high{name}": 1}
            if term in worded:
                return worded[term]
            if term.startswith(name) and (found := _DIVISION.fullmatch(term.removeprefix(name))):
                if found[1].isdecimal():
                    return int(found[1])
                # After a one-letter alias, "i" or "v" is more likely part of another word.
                if found[1] in _ROMAN and len(name) > 1:
                    return _ROMAN.index(found[1]) + 1
        return None


class Scale(Section):
    minimum: float
    maximum: float
    tiers: tuple[Tier, ...] = ()

    @model_validator(mode="after")
    def _check_range(self) -> Self:
        if self.minimum >= self.maximum:
            raise ValueError("minimum must be below maximum")
        for label, value in self.steps():
            if not self.minimum <= value <= self.maximum:
                raise ValueError(f"{label} is worth {value:g}, outside minimum and maximum")
        return self

    def steps(self) -> list[tuple[str, float]]:
        """Every named rank with its value, lowest first."""
        return [
            (tier.label(division), tier.value(division))
            for tier in self.tiers
            for division in range(tier.divisions, 0, -1)
        ]

    def parse(self, text: str) -> float:
        shown = " ".join(text[:100].split())
        typed = _REMARK.sub("", unicodedata.normalize("NFKC", shown).casefold())
        bare = _UNIT.sub("", typed).strip().removesuffix(f"/{self.maximum:g}")
        number = read_number(bare, self.maximum)
        if number is not None:
            if not self.minimum <= number <= self.maximum:
                raise BalancerError(f"{shown[:40]} is outside {self.minimum:g} to {self.maximum:g}")
            return number
        for term in (squash(typed), squash(bare)):
            for tier in self.tiers:
                if (division := tier.division_in(term)) is None:
                    continue
                if not 1 <= division <= tier.divisions:
                    raise BalancerError(f"{tier.name} has divisions 1 to {tier.divisions}, not {division}")
                return tier.value(division)
        raise BalancerError(f'"{shown[:40]}" is not a rank; use {self.hint()}')

    def names_a_tier(self, text: str) -> bool:
        term = squash(_REMARK.sub("", text[:100].strip().casefold()))
        return any(tier.division_in(term) is not None for tier in self.tiers)

    def tier_of(self, value: float) -> tuple[Tier, int] | None:
        """The tier and division that are worth exactly this."""
        for tier in self.tiers:
            division = tier.divisions - round((value - tier.start) / tier.step)
            if 1 <= division <= tier.divisions and tier.value(division) == value:
                return tier, division
        return None

    def example(self) -> str:
        steps = self.steps()
        return (
            f"Such as {steps[len(steps) // 2][0]}" if steps else f"From {self.minimum:g} to {self.maximum:g}"
        )

    def hint(self) -> str:
        number = f"a number from {self.minimum:g} to {self.maximum:g}"
        return listing([*(tier.name for tier in self.tiers), number], most=12, last="or")

    def format(self, value: float) -> str:
        """The text that `parse` reads back as exactly this value."""
        named = self.tier_of(value)
        return named[0].label(named[1]) if named else write_number(value)

    def describe(self, value: float) -> str:
        """The named rank that the value falls in, or the number where it falls in none."""
        for tier in reversed(self.tiers):
            if tier.start <= value:
                return tier.label(max(tier.divisions - int((value - tier.start) / tier.step + 1e-9), 1))
        return f"{value:g}"
